"""Cases for `aov`, its `summary` and `TukeyHSD`."""

import re

import numpy as np
import pandas as pd

from r_reference.cases._designs import NAN, PRINTED
from r_reference.cases._rstats import case
from scmamp import rstats
from scmamp._alerts import collecting
from scmamp._differences.rstats import (
    PERFECT_FIT,
    SPLIT_PARTS,
    TUKEY_FAILS,
    TUKEY_UNBALANCED,
    TUKEY_WEIGHTS,
)
from scmamp.bridge._compare import Tolerance

#: R's quantile is good to about 8 digits, so the last decimals of a long table are masked.
PRINTED_ROUGHLY = {
    "r_template": f'gsub("([.][0-9]{{4}})[0-9]{{2,}}", "\\\\1", {PRINTED["r_template"]})',
    "view": lambda result, arguments: re.sub(r"(\.\d{4})\d{2,}", r"\1", str(result)).split("\n"),
}


def workings(fit, arguments):
    kept = slice(fit.rank)
    triangle = np.triu(fit.qr["qr"].to_numpy()[kept])
    signs = np.sign(triangle.diagonal())
    return {
        "effects": fit.effects.iloc[kept] * signs,
        "unexplained": (fit.effects.iloc[fit.rank :] ** 2).sum(),
        "triangle": signs[:, None] * triangle,
        "qr": {name: fit.qr[name] for name in ("pivot", "tol", "rank")},
        "weights": None if fit.weights is None else fit.weights.to_numpy(),
        "na.action": None if fit.na_action is None else fit.na_action.to_numpy(),
        "terms": fit.terms,
        "model": {name: column.reset_index(drop=True) for name, column in fit.model.items()},
    }


NOISE = {"*": Tolerance(absolute=1e-12, reason="Entries that should be zero are rounding noise.")}
#: Where a reflection starts from an entry that should be zero, rounding decides its sign.
WORKINGS = {
    "r_template": """fit <- {call}; kept <- seq_len(fit$rank)
    triangle <- unname(qr.R(fit$qr))[kept, , drop = FALSE]; signs <- sign(diag(triangle))
    list(effects = fit$effects[kept] * signs, unexplained = sum(fit$effects[-kept]^2),
         triangle = signs * triangle, qr = unclass(fit$qr)[c("pivot", "tol", "rank")],
         weights = fit$weights, na.action = as.vector(fit$na.action), terms = labels(fit$terms),
         model = lapply(fit$model, unname))""",
    "view": workings,
    "tolerances": NOISE,
}
REFLECTIONS = {
    "r_template": """fit <- {call}
    list(fit$effects, matrix(fit$qr$qr, nrow(fit$qr$qr)), fit$qr$qraux, deparse1(fit$call))""",
    "view": lambda fit, _: [fit.effects, fit.qr["qr"].to_numpy(), fit.qr["qraux"], fit.call],
    "tolerances": NOISE,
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


WITHOUT_INTERCEPT = ["y ~ a - 1", "y ~ 0 + s + a", "y ~ -1 + a * b", "y ~ c + a:b + 0", "y ~ 0"]
WEIGHTS = {
    "weights": 1 + np.arange(len(UNBALANCED)) % 5 / 2,
    "zero weights": np.arange(len(UNBALANCED)) % 5.0,
    "a level of weight 0": np.where(UNBALANCED["a"] == "ga", 0, 2.0),
}
PLANNED = {"a": pd.DataFrame({"de": [2, -1, -1], "rest": [0, 1, -1]})}


def fit(formula, data=BALANCED, **options):
    with collecting():
        return rstats.aov(formula, data, **options)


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


def option_cases():
    """Each option of a model, through its fit, its workings and its tables."""
    models = {formula: {"formula": formula} for formula in (*WITHOUT_INTERCEPT, "y ~ s + w + a")}
    models |= {name: {"formula": "y ~ a * b + s", "weights": w} for name, w in WEIGHTS.items()}
    models["weights, no intercept"] = {"formula": "log(y) ~ a + c - 1", "weights": "n"}
    models["keep order"] = {"formula": "y ~ a * b + size", "keep_order": True}
    models["matrix"] = {"formula": "y ~ a * b", "contrasts": PLANNED}
    models["one contrast"] = {"formula": "y ~ a + b", "contrasts": {"a": [1, 0, -1]}}
    for name, model in models.items():
        given, label = {"data": UNBALANCED, **model}, f"option {name}"
        yield case(rstats.aov, label, given)
        if name != "y ~ 0":
            yield case(rstats.aov, f"{label}, workings", given, None, WORKINGS)
        if not {"keep_order", "contrasts"} & set(model):  # R prints the arguments of our bridge.
            yield case(rstats.aov, f"{label}, printed", given, None, PRINTED)
        for table in (rstats.summary, rstats.anova):
            yield case(table, label, {"object": fit(**given)})
            yield case(table, f"{label}, printed", {"object": fit(**given)}, None, PRINTED)
    given = {"formula": "y ~ c + a", "data": UNBALANCED, "weights": WEIGHTS["zero weights"]}
    yield case(rstats.aov, "reflections", given, None, REFLECTIONS)
    yield case(rstats.aov, "subset of weights", given | {"subset": UNBALANCED["s"] != "s2"})
    given = {"formula": "y ~ a - 1 + Error(s)", "data": BALANCED}
    for how, mirror_with in (("", None), (", printed", PRINTED)):
        yield case(rstats.aov, f"strata, no intercept{how}", given, None, mirror_with)
        fitted = {"object": fit(**given)}
        yield case(rstats.summary, f"strata, no intercept{how}", fitted, None, mirror_with)
        fitted = {"object": fit("y ~ a * b * s")}
        yield case(rstats.anova, f"no residuals{how}", fitted, None, mirror_with)
    yield case(rstats.anova, "perfect fit", {"object": fit("y ~ a + s + b", ADDITIVE)}, PERFECT_FIT)


def split_cases():
    test, trend = rstats.summary, {"size": {"linear": 1, "rest": [2, 3]}}
    crossed, each = {"object": fit("y ~ a * size", UNBALANCED)}, {"a": {"ga": 1, "pso": 2}}
    for how, mirror_with in (("", None), (", printed", PRINTED)):
        for name, split in [
            ("one factor", trend),
            ("two factors", each | {"size": {"L": 1, "Q": 2}}),
            ("an interaction", {"a:size": [1, [2, 3, 4]]}),
        ]:
            yield case(test, f"split {name}{how}", crossed | {"split": split}, None, mirror_with)
    yield case(test, "split", crossed | {"split": trend}, intercept=True, expand_split=False)
    planned = fit("y ~ a + s", contrasts=PLANNED, weights="n")
    yield case(test, "split planned", {"object": planned, "split": {"a": [1, 2]}})
    yield case(test, "split strata", {"object": fit("y ~ a + Error(s/a)"), "split": each})
    gap = {"object": fit("y ~ a * b", BALANCED.query("a != 'ga' or b != 'v'")), "split": each}
    yield case(test, "split empty cell, printed", gap, None, PRINTED)
    yield case(test, "split empty cell", gap, keep_zero_df=False)
    yield case(test, "split wide parts", crossed | {"split": each | trend}, SPLIT_PARTS)
    for formula in ("y ~ a/b", "y ~ a * b + Error(s/a)"):
        yield case(test, f"split {formula}", {"object": fit(formula), "split": each}, SPLIT_PARTS)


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
    for formula in WITHOUT_INTERCEPT[:3]:
        yield case(test, formula, {"x": fit(formula, UNBALANCED)})
    yield case(test, "equal weights", {"x": fit("y ~ a + s", weights=[12] * 24)}, r_compat=False)
    for formula in USUAL:
        given = {"x": fit(formula, UNBALANCED, weights=WEIGHTS["weights"])}
        yield case(test, f"{formula}, weights", given)
        yield case(test, f"{formula}, weights", given, TUKEY_WEIGHTS, r_compat=False)
    given = {"x": fit("y ~ a + s", UNBALANCED, weights=WEIGHTS["zero weights"])}
    yield case(test, "zero weights", given, TUKEY_FAILS)


CASES = [*fit_cases(), *option_cases(), *split_cases(), *tukey_cases()]
