"""The Bayesian tests beside R and baycomp.

R's Stan tests run in the Rscript that SCMAMP_RSTAN_RSCRIPT names (see environment-rstan.yml).
Only R's sampling is timed, against our whole call. Both run one chain at a time.
"""

import functools
import json
import operator
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import scmamp
from r_reference.benchmarks._jobs import in_new_process
from r_reference.benchmarks._peers import Absent, Peer, baycomp
from r_reference.benchmarks._rows import HUGE, LARGE, USUAL, Row, at_sizes
from r_reference.benchmarks._timing import Timed
from scmamp.bayes._diagnostics import tabulate
from scmamp.bayes.samplers import _stan_cache

TITLE = "Bayesian tests"
BENAVOLI = Path(__file__).parents[3] / "shared" / "data" / "benavoli54.csv"
HIERARCHICAL_PAIRS = """
import sys, pandas, scmamp
table, folder, engine = sys.argv[1:]
scores = pandas.read_csv(table, index_col=[0, 1])
pairs = scmamp.bAllPairs(scores, "hierarchical", rho=0.1, rope=(-1, 1), seed=1, engine=engine)
pairs.to_json(f"{folder}/pairs.txt", orient="records", lines=True, double_precision=15)
"""
# These two write how many draws they made, which is all that they have to agree on.
WITH_A_ROPE = """
import pathlib, sys, scmamp
bayes = scmamp.compare(scmamp.readTable(sys.argv[1]), rope=0.01, seed=1).bayes
pathlib.Path(sys.argv[2], "draws.txt").write_text(str(len(bayes.pairs) * bayes.draws))
"""
BARE_DRAWS = """
import pathlib, sys, numpy
draws = 0
for pair in range(80 * 79 // 2):
    random = numpy.random.default_rng(1)
    random.standard_gamma(0.5, 10_000)
    draws += len(random.standard_exponential((10_000, 30)))
pathlib.Path(sys.argv[2], "draws.txt").write_text(str(draws))
"""


def pair(n, **options):
    random = np.random.RandomState(n)
    y = random.uniform(0.6, 0.9, n)
    return {"x": y + random.normal(0.01, 0.02, n), "y": y, **options}


def table(n, k):
    values = np.random.RandomState(n).normal(np.linspace(0.8, 0.85, k), 0.03, (n, k))
    return pd.DataFrame(values, columns=[f"A{j}" for j in range(k)])


def fold_scores():
    """Benavoli's five classifiers, in percent, or a simulated table of the same size."""
    if BENAVOLI.exists():
        scores = pd.read_csv(BENAVOLI, index_col=["dataset_id", "split"])
        return "Benavoli", scores.drop(columns="dataset")
    random = np.random.RandomState(54)
    values = random.normal(80 + random.standard_t(2, (54, 1, 5)), 2, (54, 100, 5))
    rows = pd.MultiIndex.from_product([range(54), range(100)])
    return "simulated", pd.DataFrame(values.reshape(-1, 5), rows, list("ABCDE"))


def fold_differences():
    """Of the first two classifiers: nbc against aode."""
    source, scores = fold_scores()
    differences = (scores.iloc[:, 0] - scores.iloc[:, 1]).to_numpy()
    return source, pd.DataFrame(differences.reshape(54, 100))


def near(tolerance):
    def agrees(ours, theirs):  # baycomp's left is our right.
        return np.allclose(ours.posterior_probabilities, theirs[::-1], rtol=0, atol=tolerance)

    return agrees


def correlated(x, y, rho):
    return [baycomp(lambda b: b.CorrelatedTTest.probs(x, y, rope=0.01), near(1e-9))]


def signed_rank(x, y, nsim, seed):
    def call(b):
        return b.SignedRankTest.probs(x, y, rope=0.01, nsamples=nsim)

    return [baycomp(call, near(3.5 / np.sqrt(nsim)))]


def rstan_run(x, call):
    """A function that makes R's call once, however many rows ask for it."""

    @functools.cache
    def run():
        rscript = os.environ.get("SCMAMP_RSTAN_RSCRIPT")
        if not rscript:
            raise Absent
        # That R must find its own home, compilers and flags, not those of the running R.
        kept = {
            k: v for k, v in os.environ.items() if k in ("HOME", "LANG", "TMPDIR", "R_LIBS_USER")
        }
        path = f"{Path(rscript).parent}{os.pathsep}{os.defpath}"
        env = kept | {"PATH": path, "PKG_CXXFLAGS": "-DTBB_INTERFACE_NEW"}
        with tempfile.TemporaryDirectory() as folder:
            x.to_csv(Path(folder, "x.csv"), index=False)
            command = [rscript, Path(__file__).with_name("bayes_rstan.R"), folder, call]
            done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
            if done.returncode:
                raise RuntimeError(f"{call} failed in R: {done.stderr[-2000:]}")
            result = json.loads(Path(folder, "result.json").read_text())
        return Timed(result, result["seconds"])

    return run


def same_probabilities(ours, theirs):
    return np.allclose(ours.posterior_probabilities, theirs["answer"], rtol=0, atol=0.05)


def same_at_no_smaller_ess(ours, theirs):
    chains = {name: np.array(values) for name, values in theirs["chains"].items()}
    ess = tabulate(chains, [])["ess_bulk"]
    enough = (ours.diagnostics["ess_bulk"][ess.index] >= ess).all()
    return enough and same_probabilities(ours, theirs)


def same_weights(ours, theirs):
    return np.allclose(ours.expected_win_prob, theirs["answer"], rtol=0, atol=0.01)


def engines(model):
    """The engines at hand. The Stan model is compiled now, so that no timing includes that."""
    yield "numpy"
    if _stan_cache.find_cmdstan():
        _stan_cache.compiled(model)
        yield "stan"


def without_chains():
    folds = lambda n, k: pair(n, rho=1 / n)  # noqa: E731
    yield from at_sizes(scmamp.bCorrelatedTtest, folds, correlated, unit="{} folds")
    for size, nsim in (USUAL, 1000), (LARGE, 10_000), (HUGE, 200):
        yield from at_sizes(
            scmamp.bSignedRankTest,
            lambda n, k, nsim=nsim: pair(n, nsim=nsim, seed=1),
            signed_rank,
            label=f", {nsim:,} draws",
            sizes=[size],
            unit="{} pairs",
            targets={LARGE: {"R": 50, "baycomp": 5}},
            slow=[HUGE],
        )
    most = functools.partial(scmamp.bSignedRankTest, **pair(5000), nsim=50_000, seed=1)
    yield Row("`bSignedRankTest`, 50,000 draws", "5000 pairs", most)
    scores = lambda n, k: {"data": table(n, k), "seed": 1}  # noqa: E731
    yield from at_sizes(scmamp.bAllPairs, scores, sizes=[USUAL, LARGE])


def hierarchical():
    source, x = fold_differences()
    in_r = rstan_run(x, "bHierarchicalTest(x, rho=0.1, rope=c(-1, 1), parallel=FALSE, seed=1)")
    goals = {"numpy": (same_at_no_smaller_ess, 100), "stan": (same_probabilities, 20)}
    for engine in engines("hierarchical"):

        def ours(x, engine=engine):
            settings = {"rho": 0.1, "rope": (-1, 1), "parallel": False, "seed": 1}
            return functools.partial(scmamp.bHierarchicalTest, x, **settings, engine=engine)

        yield Row(
            f"`bHierarchicalTest`, {engine}",
            f"{source} 54 x 100",
            ours(x),
            [Peer("R", in_r, *goals[engine])],
            functools.partial(ours, pd.concat([x] * 10, ignore_index=True)),
            slow=True,
        )


def plackett_luce():
    def rank(engine, size, *peers, nsim=2000, **options):
        def arguments(n, k):
            settings = {"nsim": nsim, "parallel": False, "seed": 1, "engine": engine}
            return {"x_matrix": table(n, k), **settings}

        label = f", {engine}" + f", nsim={nsim}" * (nsim != 2000)
        function = scmamp.bPlackettLuceModel
        return at_sizes(function, arguments, *peers, label=label, sizes=[size], r=None, **options)

    in_r = rstan_run(table(*LARGE), "bPlackettLuceModel(x, parallel=FALSE, seed=1)")
    for engine in engines("plackett_luce"):
        yield from rank(engine, LARGE, lambda **_: [Peer("R", in_r, same_weights)], slow=[LARGE])
    yield from rank("numpy", HUGE, nsim=200, slow=[HUGE])


def with_rs_generator():
    arguments = lambda n, k: pair(n, nsim=10_000, seed=1, rng="R")  # noqa: E731
    yield from at_sizes(
        scmamp.bSignedRankTest,
        arguments,
        label=", 10,000 of R's own draws",
        sizes=[LARGE],
        unit="{} pairs",
        targets={LARGE: {"R": 10}},
    )


def all_hierarchical_pairs():
    source, scores = fold_scores()

    def job(engine, columns):
        read = lambda folder: (folder / "pairs.txt").read_text().splitlines()  # noqa: E731
        arguments = "-c", HIERARCHICAL_PAIRS, "TABLE", "FOLDER", engine
        return functools.partial(in_new_process, scores.iloc[:, :columns], *arguments, read=read)

    for engine in engines("hierarchical"):
        one = Peer("one pair", job(engine, 2), lambda ten, one: ten[0] == one[0], target=1 / 6)
        call = f"`bAllPairs`, ten hierarchical pairs, {engine}, fresh process"
        yield Row(call, f"{source} 54 x 100 x 5", job(engine, 5), [one], slow=True)


def comparison_with_a_rope():
    def job(source):
        read = lambda folder: (folder / "draws.txt").read_text()  # noqa: E731
        arguments = "-c", source, "TABLE", "FOLDER"
        return functools.partial(in_new_process, table(30, 80), *arguments, read=read)

    bare = Peer("the bare draws of its pairs", job(BARE_DRAWS), operator.eq, target=1 / 2)
    yield Row(
        "`compare` with a rope, fresh process", "30 x 80", job(WITH_A_ROPE), [bare], slow=True
    )


def rows():
    yield from without_chains()
    yield from with_rs_generator()
    yield from comparison_with_a_rope()
    yield from all_hierarchical_pairs()
    yield from hierarchical()
    yield from plackett_luce()
