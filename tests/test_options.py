import os
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from scmamp._options import Command, command_line, named, option, options, running

FLAGS = ("sep", "problem", "header", "decreasing", "r_compat", "control")
COMMAND = Command(["scmamp", "compare", "my results.csv"], FLAGS, {"sep": ";", "control": "A"})
posix = pytest.mark.skipif(os.name == "nt", reason="Windows quotes arguments in its own way")


@posix
@pytest.mark.parametrize(
    ("arguments", "keyword", "flag"),
    [
        (["sep"], "sep=", "--sep"),
        (["sep", ";"], "sep=';'", "--sep ';'"),
        (["problem", ["a", "b c"]], "problem=['a', 'b c']", "--problem a 'b c'"),
        (["control", "-H"], "control='-H'", "--control=-H"),
        (["control", "sep=1"], "control='sep=1'", "--control sep=1"),
        (["header", False], "header=False", "--no-header"),
        (["decreasing", False], "decreasing=False", "--lower-is-better"),
        (["r_compat", True], "r_compat=True", "--r-compat"),
        (["lower", 1], "lower=1", "lower=1"),
    ],
)
def test_an_option_is_a_flag_only_in_a_command_that_has_it(arguments, keyword, flag):
    with running(COMMAND):
        assert option(*arguments) == flag
    assert option(*arguments) == keyword


def test_another_thread_keeps_its_keywords():
    with running(COMMAND), ThreadPoolExecutor() as pool:
        assert (named("sep"), pool.submit(named, "sep").result()) == ("--sep", "sep")


@posix
def test_the_command_line_repeats_the_users_own_with_changes():
    assert command_line(header=False) is None
    assert options(control="B", header=False) == "control='B', header=False"
    with running(COMMAND):
        line = command_line(control=None, problem=["$HOME"])
        assert options(control="B", header=False) == "--control B --no-header"
    assert shlex.split(line) == [*COMMAND.start, "--sep", ";", "--problem", "$HOME"]
