"""The report's tables as text cells, which the terminal, HTML and LaTeX all set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from scmamp.frequentist._max_t import WESTFALL_YOUNG
from scmamp.frequentist._omnibus import RankTestResult
from scmamp.report.analysis._bayes import BayesianComparison
from scmamp.report.analysis._pairs import NOT_SIGNIFICANT
from scmamp.report.analysis._record import Analysis
from scmamp.report.analysis._settings import PAIR_TESTS
from scmamp.report.render._numbers import chance, fixed, measurements, p_value
from scmamp.report.render._procedures import CORRECTIONS, words_for
from scmamp.report.render._words import confidence, extent, rows, what_is_better

_OPEN = (NOT_SIGNIFICANT, "undecided")
#: All pairs of 50 algorithms. With more, a table shows those of the best ranked algorithm.
_MOST_PAIRS = 1225


@dataclass(frozen=True)
class Column:
    """Words, which are set flush left and as they are, or numbers, which are set flush right."""

    head: str
    cells: list[str]
    numeric: bool = True
    bold: list[bool] | None = None

    def is_bold(self, row: int) -> bool:
        return self.bold is not None and self.bold[row]


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    columns: list[Column]

    def __len__(self) -> int:
        return len(self.columns[0].cells)


def tables(found: Analysis) -> list[Table]:
    """Those tables that suit the comparison."""
    result = [_ranks(found), _tests(found), _effects(found)]
    if not found.one_problem and not found.mixed_metrics:
        result.append(_differences(found))
    if found.bayes is not None:
        result.append(_bayes(found, found.bayes))
    if found.interquartile_means is not None:
        result.append(_interquartile_means(found, found.interquartile_means))
    return result


def _ranks(found: Analysis) -> Table:
    summary, rank = found.summary, words_for(found).rank
    leads = list(found.mean_ranks == found.mean_ranks.iloc[0])
    order = "mean" if found.one_problem else rank
    caption = f"The algorithms in order of {order} on {extent(found)}, where "
    caption += f"{what_is_better(found)}."
    columns = [Column("Algorithm", list(summary.index), numeric=False)]
    if not found.one_problem:
        columns.append(Column(rank.capitalize(), fixed(found.mean_ranks), bold=leads))
    if found.could_be_best and len(summary) > 2:
        ends = (map(str, summary[end]) for end in ("rank_lower", "rank_upper"))
        columns.append(Column("Position", _intervals(*ends)))
        caption += (
            f" All the true positions lie within their intervals with {confidence(found)} "
            "confidence."
        )
    if summary["mean"].notna().all():
        columns += [Column(f.capitalize(), measurements(summary[f], 4)) for f in ("mean", "median")]
    columns.append(Column("Best on", list(map(str, summary["times_best"]))))
    caption += f" Best on counts the {rows(found)} where no other algorithm does better."
    if "failures" in summary and summary["failures"].any():
        columns.append(Column("Failed on", list(map(str, summary["failures"]))))
        caption += (
            " Failed on counts those where its result is missing or infinite. Means and medians "
            "are over the problems on which no algorithm failed."
        )
    return Table("ranks", caption, columns)


def _tests(found: Analysis) -> Table:
    (pairs, selection), settings = _shown(found.pairs), found.settings

    def p_values(head: str, field: str, verdict: str | None) -> Column:
        cells = [p_value(p, settings.alpha) for p in pairs[field]]
        return Column(head, cells, bold=None if verdict is None else _decided(pairs[verdict]))

    columns = [p_values("p", "p_value", "verdict" if settings.correct == "none" else None)]
    if settings.correct != "none":
        columns.append(p_values("Adjusted p", "p_adjusted", "verdict"))
    if settings.test not in PAIR_TESTS:
        columns.insert(0, Column("Rank lead", fixed(pairs["rank_difference"])))
    correction = f", with {CORRECTIONS[settings.correct].name}" if len(pairs) > 1 else ""
    caption = (
        f"Pairwise {words_for(found).pairwise}{correction}. The verdict is on the first algorithm "
        f"of each pair, at the {settings.alpha:g} level."
    )
    if not found.significant and isinstance(found.omnibus, RankTestResult):
        caption += " The omnibus test is not significant, so no pair is declared different."
    columns.append(_verdict(pairs))
    if found.max_t is not None and settings.correct != WESTFALL_YOUNG and len(pairs) > 1:
        columns.append(p_values("Max-T p", "p_max_t", "verdict_max_t"))
        caption += " The last column has the adjusted p-value of the check by step-down max-T."
    return Table("tests", caption + selection, [*_pair(pairs), *columns])


def _effects(found: Analysis) -> Table:
    pairs, selection = _shown(found.pairs)
    tallies = zip(pairs["wins"], pairs["ties"], pairs["losses"], strict=True)
    columns = [Column("W/T/L", [f"{wins}/{ties}/{losses}" for wins, ties, losses in tallies])]
    caption = (
        f"Effect sizes. W/T/L counts the {rows(found)} that the first algorithm wins, ties and "
        "loses."
    )
    if found.one_problem:
        columns += _estimate(found, pairs, "mean_difference", "Mean difference", _in_units)
        caption += (
            f" The mean difference is its result minus the other's, so {_good_sign(found)} is "
            "better. Its interval allows for the correlation between folds."
        )
    elif "paired_delta" in pairs:
        columns += _estimate(found, pairs, "paired_delta", "Delta", fixed)
        columns.append(Column("Size", list(pairs["magnitude"]), numeric=False))
        caption += " Delta is the share won minus the share lost, and Size puts it in words."
    else:
        columns.append(Column("Cliff's delta", fixed(pairs["cliffs_delta"])))
    if not found.one_problem and not found.mixed_metrics:
        columns += _estimate(found, pairs, "rank_biserial", "r", fixed)
        caption += " The rank-biserial correlation r also weighs how large the differences are."
    return Table("effects", caption + selection, [*_pair(pairs), *columns])


def _differences(found: Analysis) -> Table:
    pairs, selection = _shown(found.pairs)
    estimates = {"median_difference": "Median", "mean_difference": "Mean", "contrast": "Contrast"}
    columns = [
        column
        for field, head in estimates.items()
        if field in pairs
        for column in _estimate(found, pairs, field, head, _in_units)
    ]
    caption = (
        f"The first algorithm's {found.metric or 'result'} minus the other's over the problems, so "
        f"{_good_sign(found)} is better. The contrast is estimated from the medians of all pairs."
    )
    return Table("differences", caption + selection, [*_pair(pairs), *columns])


def _bayes(found: Analysis, bayes: BayesianComparison) -> Table:
    (pairs, selection), threshold = _shown(bayes.pairs), 1 - found.settings.alpha
    columns = [
        Column(
            f"P({outcome})",
            [chance(p, threshold) for p in pairs[f"p_{outcome}"]],
            bold=list(pairs["verdict"] == outcome),
        )
        for outcome in ("better", "equivalent", "worse")
    ]
    event = "each outcome" if found.one_problem else "each being the likeliest outcome"
    caption = (
        f"The Bayesian {bayes.test} test: the posterior probability of {event} for the first "
        f"algorithm, where differences of up to {found.settings.rope:g} count as equivalent. "
        f"A verdict needs {threshold:.12g}."
    )
    if "equivalence_withheld" in pairs and pairs["equivalence_withheld"].any():
        caption += " No pair is called equivalent whose mean difference is over twice that large."
    if bayes.draws:
        caption += f" The largest Monte Carlo standard error is {pairs['mc_error'].max():.2g}."
    return Table("bayes", caption + selection, [*_pair(pairs), *columns, _verdict(pairs)])


def _interquartile_means(found: Analysis, means: pd.DataFrame) -> Table:
    means = means.sort_values("iqm", ascending=not found.settings.decreasing, kind="stable")
    texts, k = measurements([*means["iqm"], *means["lower"], *means["upper"]], 4), len(means)
    columns = [
        Column("Algorithm", list(means.index), numeric=False),
        Column("IQM", texts[:k]),
        Column(f"{confidence(found)} CI", _intervals(texts[k : 2 * k], texts[2 * k :])),
    ]
    caption = (
        f"The interquartile mean (IQM) of {found.metric or 'the results'} over all runs of all "
        "problems. Its interval shows the variation between runs on these same problems."
    )
    return Table("iqm", caption, columns)


def _shown(pairs: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The rows that a table shows, and the end of its caption if those are not all."""
    own = pairs[pairs["first"] == pairs["first"].iloc[0]]
    if len(pairs) <= _MOST_PAIRS or len(own) == len(pairs):
        return pairs, ""
    return own, f" Only the leader's pairs are shown; results.json has all {len(pairs):,}."


def _estimate(
    found: Analysis,
    pairs: pd.DataFrame,
    field: str,
    head: str,
    write: Callable[[Iterable[float]], list[str]],
) -> list[Column]:
    """A column for an effect size, and one for its confidence interval if it has one."""
    if f"{field}_lower" not in pairs:
        return [Column(head, write(pairs[field]))]
    n = len(pairs)
    texts = write([*pairs[field], *pairs[f"{field}_lower"], *pairs[f"{field}_upper"]])
    intervals = _intervals(texts[n : 2 * n], texts[2 * n :])
    return [Column(head, texts[:n]), Column(f"{confidence(found)} CI", intervals)]


_in_units = partial(measurements, digits=3)


def _intervals(lower: Iterable[str], upper: Iterable[str]) -> list[str]:
    return [f"[{low}, {high}]" for low, high in zip(lower, upper, strict=True)]


def _good_sign(found: Analysis) -> str:
    return "positive" if found.settings.decreasing else "negative"


def _pair(pairs: pd.DataFrame) -> list[Column]:
    heads = {"first": "Algorithm", "second": "Against"}
    return [Column(head, list(pairs[field]), numeric=False) for field, head in heads.items()]


def _verdict(pairs: pd.DataFrame) -> Column:
    return Column("Verdict", list(pairs["verdict"]), numeric=False, bold=_decided(pairs["verdict"]))


def _decided(verdicts: "pd.Series[str]") -> list[bool]:
    return list(~verdicts.isin(_OPEN))
