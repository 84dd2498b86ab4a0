import json
import os
import shlex

import pytest

from scmamp import cli


class Command:
    """``scmamp compare``, run in this process."""

    def __init__(self, capsys):
        self.capsys = capsys

    def run(self, *arguments):
        status = cli.main(["compare", *map(str, arguments)])
        return status, *self.capsys.readouterr()

    def result(self, *arguments):
        """The JSON of a run that succeeds, with its warnings under ``warnings``."""
        status, out, err = self.run(*arguments, "--json")
        assert status == 0, err
        return json.loads(out) | {"warnings": err}

    def error(self, *arguments):
        status, out, err = self.run(*arguments)
        assert (status, out) == (2, "")
        return err

    def follow(self, *arguments, choice=0):
        """The message with which a run stops, and the result of a command that it suggests."""
        message = self.error(*arguments)
        line = [line for line in message.splitlines() if line.startswith("    ")][choice]
        words = shlex.split(line.replace("\\", "/") if os.name == "nt" else line)
        assert words[:2] == ["scmamp", "compare"], message
        return message, self.result(*words[2:])


@pytest.fixture
def command(capsys):
    return Command(capsys)
