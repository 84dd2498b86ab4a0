"""The public surface explains itself in ``help()`` and in an editor."""

import dataclasses
import importlib
import inspect
import pkgutil
import re
import typing

import pytest

import scmamp
from scmamp import pmcmrplus, results, rstats
from scmamp._core.reports import VariableFieldsResult

FUNCTIONS = [
    item
    for module in (scmamp, pmcmrplus, rstats)
    for name in module.__all__
    if inspect.isfunction(item := getattr(module, name))
]
STATISTICS = ("frequentist", "bayes", "pmcmrplus", "rstats")
#: These rearrange a result that is already there.
VIEWS = {"anova", "summary", "summaryGroup", "toTidy", "get_pvalues"}


def full_name(item):
    return f"{item.__module__.split('.')[1]}.{item.__name__}"


def test_every_result_type_is_exported_under_a_name_of_its_own():
    for info in pkgutil.walk_packages(scmamp.__path__, "scmamp."):
        if not info.name.endswith("__main__"):
            importlib.import_module(info.name)
    classes = [results.Result]
    for cls in classes:
        classes += [sub for sub in cls.__subclasses__() if sub.__module__.startswith("scmamp.")]
    concrete = {c for c in classes if dataclasses.is_dataclass(c) and c.__name__[0] != "_"}
    absent = {cls for cls in concrete if getattr(results, cls.__name__, None) is not cls}
    assert absent == {VariableFieldsResult}


@pytest.mark.parametrize("name", results.__all__)
def test_help_describes_every_field(name):
    cls = getattr(results, name)
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else []
    section = inspect.getdoc(cls).partition("Attributes\n---")[2]
    heads = [line.partition(":")[0] for line in section.splitlines() if not line.startswith(" ")]
    described = set(re.findall(r"\w+", " ".join(heads)))
    assert [f.name for f in fields if f.name not in described and f.name[0] != "_"] == []


def test_every_statistical_function_cites_its_method():
    statistical = [f for f in FUNCTIONS if f.__module__.split(".")[1] in STATISTICS]
    uncited = [f for f in statistical if "References\n---" not in inspect.getdoc(f)]
    assert [full_name(f) for f in uncited if f.__name__ not in VIEWS] == []


def test_further_keywords_are_typed():
    untyped = [
        f"{full_name(function)}(**{parameter.name})"
        for function in FUNCTIONS
        for parameter in inspect.signature(function).parameters.values()
        if parameter.kind is parameter.VAR_KEYWORD and parameter.annotation is typing.Any
    ]
    assert untyped == []
