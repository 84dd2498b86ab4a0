"""Seeded random samples, with every field and the printed text checked against live R."""

import numpy as np
import pytest

from r_reference.cases import Case
from r_reference.cases._designs import ADJUSTMENTS, ALTERNATIVES, PRINTED, runs, table
from r_reference.cases.rstats_models import OTHERS, USUAL, WITH_COVARIATE, WITH_STRATA, experiment
from r_reference.record import run_in_r
from scmamp import rstats
from scmamp._differences import tracing
from scmamp._differences.pmcmrplus import NO_VARIANCE

pytestmark = [pytest.mark.r("stats"), pytest.mark.filterwarnings("ignore::UserWarning")]

ROUNDS = 40


def pick(random, *choices):
    return choices[random.randint(len(choices))]


def location(random, decimals):
    m, n = (pick(random, 3, 4, 7, 12, 25, 55) for _ in range(2))
    kind = pick(random, "one", "paired", "two")
    x, y = random.normal(0.4, size=m), random.normal(size=m if kind == "paired" else n)
    return {
        "x": x.round(decimals),
        "y": None if kind == "one" else y.round(decimals),
        "paired": kind == "paired",
        "alternative": pick(random, *ALTERNATIVES),
        "mu": pick(random, 0, 0, 0.5),
        "conf_level": pick(random, 0.95, 0.8, 0.99),
    }


def wilcoxon(random, seed):
    rules = {"exact": pick(random, None, None, False), "correct": pick(random, True, False)}
    return location(random, pick(random, 0, 1, 2, 8)) | rules | {"conf_int": True}


def student(random, seed):
    return location(random, pick(random, 2, 8)) | {"var_equal": pick(random, True, False)}


def blocks(random, seed):
    return {"y": table(random.randint(2, 20), random.randint(2, 8), seed, pick(random, 0, 1, 2))}


def samples(random, seed):
    return runs(list(random.randint(1, 12, size=random.randint(2, 6))), seed, pick(random, 0, 2))


def pairs(random, seed):
    options = {"alternative": pick(random, *ALTERNATIVES), "paired": pick(random, True, False)}
    return {"x": blocks(random, seed)["y"], "p_adjust_method": pick(random, *ADJUSTMENTS)} | options


def family(random, seed):
    p = (random.rand(random.randint(1, 12)) ** 3).round(pick(random, 2, 9))
    return {"p": p, "method": pick(random, *ADJUSTMENTS), "n": pick(random, None, 12, 30)}


def spread(random, seed):
    return runs(list(random.randint(3, 12, size=random.randint(2, 6))), seed, pick(random, 1, 6))


def normality(random, seed):
    return {"x": random.exponential(size=pick(random, 4, 5, 6, 11, 12, 128)).round(2)}


def correlation(random, seed):
    x, y = table(pick(random, 4, 9, 10, 30, 60), 2, seed, pick(random, 0, 8)).to_numpy().T
    options = {"alternative": pick(random, *ALTERNATIVES), "continuity": pick(random, True, False)}
    return {"x": x, "y": x + y, "method": pick(random, "pearson", "kendall", "spearman")} | options


def smirnov(random, seed):
    x, y = (random.normal(size=pick(random, 2, 9, 40)).round(pick(random, 0, 8)) for _ in "xy")
    simulated = pick(
        random, {}, {"exact": False}, {"simulate_p_value": True, "B": 99, "seed": seed}
    )
    return {"x": x, "y": y, "alternative": pick(random, *ALTERNATIVES)} | simulated


def trials(random, seed):
    n, p = pick(random, 5, 14, 1000), pick(random, 0.5, 0.1, 2 / 3)
    return {"x": random.binomial(n, p), "n": n, "p": p, "alternative": pick(random, *ALTERNATIVES)}


def model(random, seed):
    data = experiment(seed, runs=2).sample(frac=pick(random, 1, 0.8), random_state=random)
    formula = pick(random, *USUAL, *OTHERS, *WITH_COVARIATE, *WITH_STRATA)
    return {"object": rstats.aov(formula, data)}


@pytest.mark.parametrize(
    ("function", "draw", "mirror_with"),
    [
        (rstats.wilcox_test, wilcoxon, {}),
        (rstats.wilcox_test, wilcoxon, PRINTED),
        (rstats.t_test, student, {}),
        (rstats.t_test, student, PRINTED),
        (rstats.friedman_test, blocks, {}),
        (rstats.quade_test, blocks, {}),
        (rstats.kruskal_test, samples, {}),
        (rstats.pairwise_wilcox_test, pairs, {}),
        (rstats.p_adjust, family, {}),
        (rstats.bartlett_test, spread, {}),
        (rstats.fligner_test, spread, {}),
        (rstats.oneway_test, spread, {}),
        (rstats.pairwise_t_test, spread, {}),
        (rstats.shapiro_test, normality, {}),
        (rstats.cor_test, correlation, {}),
        (rstats.ks_test, smirnov, {}),
        (rstats.binom_test, trials, {}),
        (rstats.summary, model, PRINTED),
    ],
)
def test_random_input(function, draw, mirror_with, compared):
    checked = 0
    for seed in range(ROUNDS):
        arguments = draw(np.random.RandomState(seed), seed)
        with tracing() as trace:
            function(**arguments)
        if NO_VARIANCE not in trace.departed:  # R has no usable number then.
            case = Case(function, str(seed), arguments, mirror_with=mirror_with)
            assert case.problems(run_in_r(case)) == [], arguments
            compared("stats")
            checked += 1
    assert checked > 0.8 * ROUNDS
