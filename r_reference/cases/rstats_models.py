"""Cases for `aov`, its `summary` and `TukeyHSD`."""

import re

import numpy as np
import pandas as pd

from r_reference.cases._designs import NAN, PRINTED
from r_reference.cases._rstats import case
from scmamp import rstats
from scmamp._alerts import collecting
from scmamp._differences.rstats import PERFECT_FIT, TUKEY_FAILS, TUKEY_UNBALANCED

#: R's quantile is good to about 8 digits, so the last decimals of a long table are masked.
PRINTED_ROUGHLY = {
    "r_template": f'gsub("([.][0-9]{{4}})[0-9]{{2,}}", "\\\\1", {PRINTED["r_template"]})',
    "view": lambda result, arguments: re.sub(r"(\.\d{4})\d{2,}", r"\1", str(result)).split("\n"),
}


def experiment(seed: int, runs: int = 1) -> pd.DataFrame:
    """Algorithms a with settings b on problems s, which are of two kinds w."""
    levels = [["de", "ga", "pso"], ["u", "v"], ["s1", "s2", "s3", "s4"], range(runs)]
    data = pd.MultiIndex.from_product(levels, names=[*"abs", "run"]).to_frame(index=False)
    random = np.random.RandomState(seed)
    shifts = 10 + 1.5 * (data["a"] == "de") + 0.7 * (data["s"] > "s2")
    return data.assign(
        y=(shifts + random.normal(size=len(data))).round(6),
        w=np.where(data["s"] > "s2", "hard", "easy"),
        c=random.normal(size=len(data)).round(1),
        n=data["s"].str[1].astype(int) / 2,
        flag=data["b"] == "u",
        size=pd.Categorical(data["s"], ordered=True),
    )


BALANCED = experiment(1)
UNBALANCED = experiment(2, runs=2).drop([0, 1, 2, 9, 20, 45])
UNBALANCED.loc[5, "y"] = NAN
EMPTY_CELL = BALANCED[(BALANCED["a"] != "de") | (BALANCED["b"] != "u")]
ADDITIVE = BALANCED.assign(y=0.1 * (BALANCED["a"] == "de") + 0.3 * BALANCED["n"])
DATA = {"balanced": BALANCED, "unbalanced": UNBALANCED, "empty cell": EMPTY_CELL}

USUAL = ["y ~ a", "y ~ a + s", "y ~ a * b"]
OTHERS = [
    "y ~ s + a",
    "log(y) ~ b * a + s",
    "y ~ (a + b + w)^2",
    "y ~ a * b * w - a:b:w",
    "y ~ a/b",
    "y ~ a + b %in% a",
    "y ~ a:b",
    "y ~ interaction(a, b)",
    "y ~ factor(n) + flag",
    "y ~ size",
    "y ~ s + w + a",
]
WITH_COVARIATE = ["y ~ c + a", "y ~ a * c"]
WITH_STRATA = [
    "y ~ a + Error(s)",
    "y ~ a + Error(s/a)",
    "y ~ a * b + Error(s/(a * b))",
    "y ~ w * a + Error(w/s)",
]


def fit(formula, data=BALANCED):
    with collecting():
        return rstats.aov(formula, data)


def fit_cases():
    chosen = [(name, formula) for name in DATA for formula in (*USUAL, *WITH_STRATA)]
    chosen += [("unbalanced", formula) for formula in (*OTHERS, *WITH_COVARIATE, "y ~ 1")]
    chosen += [("balanced", "y ~ a * b * s")]
    for name, formula in chosen:
        given, fitted = {"formula": formula, "data": DATA[name]}, fit(formula, DATA[name])
        for how, mirror_with in (("", None), (", printed", PRINTED)):
            yield case(rstats.aov, f"{formula}, {name}{how}", given, None, mirror_with)
            yield case(
                rstats.summary, f"{formula}, {name}{how}", {"object": fitted}, None, mirror_with
            )
    yield case(rstats.aov, "dot", {"formula": "y ~ . - c", "data": BALANCED[["a", "y", "c", "s"]]})
    given = {"formula": "y ~ a * s", "data": UNBALANCED}
    yield case(rstats.aov, "subset", given | {"subset": UNBALANCED["s"] != "s2"})
    yield case(rstats.aov, "workings", given, projections=True, qr=False)
    for kind in ("contr.sum", "contr.helmert", "contr.poly", "contr.SAS"):
        yield case(rstats.aov, kind, given | {"contrasts": {"s": kind}})
    odd = BALANCED.rename(columns={"y": "acc (%)", "a": "k-NN"})
    given = {"formula": "acc (%) ~ k-NN + s", "data": odd}
    yield case(rstats.aov, "odd names", given)
    yield case(rstats.summary, "odd names, printed", {"object": fit(**given)}, None, PRINTED)
    for mirror_with in (None, PRINTED):
        name = f"intercept{', printed' * bool(mirror_with)}"
        yield case(
            rstats.summary, name, {"object": fit("y ~ a"), "intercept": True}, None, mirror_with
        )
    yield case(
        rstats.summary, "perfect fit", {"object": fit("y ~ a + s + b", ADDITIVE)}, PERFECT_FIT
    )
    yield case(rstats.TukeyHSD, "odd names", {"x": fit("acc (%) ~ k-NN + s", odd)}, TUKEY_FAILS)


def tukey_cases():
    test = rstats.TukeyHSD
    chosen = [(name, formula) for name in DATA for formula in USUAL]
    chosen += [("unbalanced", formula) for formula in OTHERS]
    chosen += [("balanced", formula) for formula in WITH_COVARIATE]
    for name, formula in chosen:
        yield case(test, f"{formula}, {name}", {"x": fit(formula, DATA[name])})
    crossed = {"x": fit("y ~ a * b")}
    yield case(test, "by name", crossed, which="a:b", ordered=True, conf_level=0.9)
    yield case(test, "by position", crossed, which=[3, 1])
    yield case(test, "printed", crossed, mirror_with=PRINTED_ROUGHLY)
    yield case(test, "printed", crossed, None, PRINTED, which="b", ordered=True, conf_level=0.975)
    for formula in ("y ~ a + s", "y ~ s + a", "y ~ a * b"):
        given = {"x": fit(formula, UNBALANCED)}
        yield case(test, formula, given, TUKEY_UNBALANCED, r_compat=False)
    yield case(test, "covariate", {"x": fit("y ~ a + c")}, TUKEY_UNBALANCED, r_compat=False)
    yield case(test, "covariate, unbalanced", {"x": fit("y ~ c + a", UNBALANCED)}, TUKEY_FAILS)
    yield case(test, "one df", {"x": fit("y ~ a", BALANCED.loc[[0, 1, 8, 16]])}, TUKEY_FAILS)
    yield case(test, "perfect fit", {"x": fit("y ~ a + s", ADDITIVE)}, which="s")


CASES = [*fit_cases(), *tukey_cases()]
