"""Designs and samples for the cases of PMCMRplus and base R, and the calls that fit each test."""

import inspect
import itertools
from collections.abc import Callable, Iterator
from types import UnionType
from typing import Literal, Union, get_args, get_origin

import numpy as np
import pandas as pd

from scmamp.bridge._mirrors.pmcmrplus import SHOWN, shown

NAN = np.nan
ALTERNATIVES = ("two.sided", "greater", "less")
ADJUSTMENTS = ("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none")

#: Fields of a mirror: compare the printed text, and hand R the arguments as they are.
PRINTED = {"r_template": SHOWN.replace("{call}", "print({call})"), "view": shown}
VERBATIM = {"verbatim": True}


def printed_by(package: str) -> dict:
    """`PRINTED` for PMCMR or PMCMRplus, of which the one that R loaded last prints for both."""
    method = f"print.PMCMR <- {package}:::print.PMCMR; "
    return PRINTED | {"r_template": method + PRINTED["r_template"]}


def table(n: int, k: int, seed: int, decimals: int = 6, step: float = 0.4) -> pd.DataFrame:
    """Results that rise from column to column, under names that are not in sorted order."""
    values = np.random.RandomState(seed).normal(size=(n, k)) + step * np.arange(k)
    names = ["svm", "k-NN", "C4.5", "naïve Bayes", "RF", *(f"a{j}" for j in range(5, k))][:k]
    return pd.DataFrame(values.round(decimals), [f"p{i}" for i in range(n)], names)


def runs(sizes: list[int], seed: int, decimals: int = 6, step: float = 0.7) -> dict:
    """The vectors x and g of shuffled independent samples."""
    random = np.random.RandomState(seed)
    codes = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    x = (random.normal(size=len(codes)) * (1 + 0.2 * (codes % 3)) + step * codes).round(decimals)
    names = ["ga", "de", "cma", "pso", *(f"a{j}" for j in range(4, len(sizes)))][: len(sizes)]
    return {"x": x, "g": pd.Categorical.from_codes(codes, names)}


def by_group(samples: dict) -> dict:
    """The vectors x and g, sorted by group."""
    order = np.argsort(samples["g"].codes, kind="stable")
    return {name: vector[order] for name, vector in samples.items()}


def stacked(*samples: list[float]) -> dict:
    """The vectors x and g of the samples A, B, ..."""
    codes = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
    names = list("ABCDEFGH"[: len(samples)])
    return {"x": np.concatenate(samples) * 1.0, "g": pd.Categorical.from_codes(codes, names)}


def long_frame(wide: pd.DataFrame) -> pd.DataFrame:
    """A table in shuffled long form, with lower-case text labels that every locale sorts alike."""
    long = wide.rename(columns=str.lower).rename_axis("problem").reset_index()
    long = long.melt("problem", var_name="method", value_name="score")
    return long.iloc[np.random.RandomState(0).permutation(len(long))].reset_index(drop=True)


def vectors(long: pd.DataFrame) -> dict:
    return {"y": long["score"], "groups": long["method"], "blocks": long["problem"]}


def takes(function: Callable, name: str) -> bool:
    return name in inspect.signature(function).parameters


def option_sets(function: Callable, *, adjustments=ADJUSTMENTS) -> Iterator[dict]:
    """Every combination of the flags and the `Literal` options that R's function has too."""
    choices = {}
    for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
        if parameter.kind is not parameter.POSITIONAL_OR_KEYWORD:
            continue
        if name == "p_adjust_method":
            own = [m for m in _literals(parameter.annotation) if m not in ADJUSTMENTS]
            choices[name] = tuple(dict.fromkeys([parameter.default, *own, *adjustments]))
        elif parameter.annotation is bool:
            choices[name] = (parameter.default, not parameter.default)
        elif literals := _literals(parameter.annotation):
            choices[name] = literals
    for values in itertools.product(*choices.values()):
        yield dict(zip(choices, values, strict=True))


def _literals(annotation: object) -> tuple:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    if get_origin(annotation) in (Union, UnionType):
        return tuple(value for part in get_args(annotation) for value in _literals(part))
    return ()


def label(*parts: object, **options: object) -> str:
    return ", ".join([*map(str, parts), *(f"{name}={value}" for name, value in options.items())])
