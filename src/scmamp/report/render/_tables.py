"""The report's tables as text cells, which the terminal, HTML and LaTeX all set."""

from dataclasses import dataclass

import pandas as pd

from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report.analysis._bayes import BayesianComparison
from scmamp.report.analysis._record import Analysis
from scmamp.report.render import _numbers
from scmamp.report.render._procedures import CORRECTIONS, TESTS

_OPEN = ("not significant", "undecided")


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
    title: str
    caption: str
    columns: list[Column]

    def __len__(self) -> int:
        return len(self.columns[0].cells)


def tables(found: Analysis) -> list[Table]:
    bayes = [] if found.bayes is None else [_bayes(found, found.bayes)]
    return [_ranks(found), _tests(found), _effects(found), *bayes]


def _ranks(found: Analysis) -> Table:
    summary, rank = found.summary, TESTS[found.settings.test].rank
    direction = "higher" if found.settings.decreasing else "lower"
    leads = list(found.mean_ranks == found.mean_ranks.iloc[0])
    caption = (
        f"The algorithms over {len(found.scores)} problems, in order of {rank}; the smallest is "
        f"the best. Mean and median are of the results, where {direction} is better. The last "
        "column counts the problems where no other algorithm does better."
    )
    columns = [
        Column("Algorithm", list(summary.index), numeric=False),
        Column(rank.capitalize(), _fixed(summary["mean_rank"]), bold=leads),
        Column("Mean", _numbers.measurements(summary["mean"], 4)),
        Column("Median", _numbers.measurements(summary["median"], 4)),
        Column("Best on", list(map(str, summary["times_best"]))),
    ]
    return Table("ranks", "Mean ranks", caption, columns)


def _tests(found: Analysis) -> Table:
    pairs, settings = found.pairs, found.settings
    test, decided = TESTS[settings.test], _decided(pairs)
    fields = {"p_value": "p"} | ({} if settings.correct == "none" else {"p_adjusted": "Adjusted p"})
    columns = [
        Column(
            head,
            [_numbers.p_value(p, settings.alpha) for p in pairs[field]],
            bold=decided if field == list(fields)[-1] else None,
        )
        for field, head in fields.items()
    ]
    if settings.test != "wilcoxon":
        columns.insert(0, Column("Rank lead", _fixed(pairs["rank_difference"])))
    correction = f", with {CORRECTIONS[settings.correct].name}" if len(pairs) > 1 else ""
    caption = (
        f"Pairwise {test.pairwise}{correction}. The verdict is on the first algorithm of each "
        f"pair, at the {settings.alpha:g} level."
    )
    if not found.significant and not isinstance(found.omnibus, WilcoxonResult):
        caption += " The omnibus test is not significant, so no pair is declared different."
    return Table("tests", "Pairwise tests", caption, [*_pair(pairs), *columns, _verdict(pairs)])


def _effects(found: Analysis) -> Table:
    pairs = found.pairs
    tallies = zip(pairs["wins"], pairs["ties"], pairs["losses"], strict=True)
    caption = (
        "Effect sizes. W/T/L counts the problems that the first algorithm wins, ties and loses. "
        "The rank-biserial correlation r, which pairs the results by problem, and Cliff's delta, "
        "which does not, are positive where it is better. The contrast estimates its result minus "
        f"the other's, so {'positive' if found.settings.decreasing else 'negative'} is better."
    )
    columns = [
        Column("W/T/L", [f"{wins}/{ties}/{losses}" for wins, ties, losses in tallies]),
        Column("r", _fixed(pairs["rank_biserial"])),
        Column("Cliff's delta", _fixed(pairs["cliffs_delta"])),
        Column("Contrast", _numbers.measurements(pairs["contrast"], 3)),
    ]
    return Table("effects", "Effect sizes", caption, [*_pair(pairs), *columns])


def _bayes(found: Analysis, bayes: BayesianComparison) -> Table:
    pairs, threshold = bayes.pairs, 1 - found.settings.alpha
    columns = [
        Column(
            f"P({outcome})",
            [_numbers.chance(p, threshold) for p in pairs[f"p_{outcome}"]],
            bold=list(pairs["verdict"] == outcome),
        )
        for outcome in ("better", "equivalent", "worse")
    ]
    caption = (
        f"The Bayesian {bayes.test} test: the posterior probability of each being the likeliest "
        "outcome for the first algorithm, where differences of up to "
        f"{found.settings.rope:g} count as equivalent. A verdict needs {threshold:.12g}."
    )
    if bayes.draws:
        caption += f" The largest Monte Carlo standard error is {pairs['mc_error'].max():.2g}."
    return Table("bayes", "Bayesian tests", caption, [*_pair(pairs), *columns, _verdict(pairs)])


def _pair(pairs: pd.DataFrame) -> list[Column]:
    heads = {"first": "Algorithm", "second": "Against"}
    return [Column(head, list(pairs[field]), numeric=False) for field, head in heads.items()]


def _verdict(pairs: pd.DataFrame) -> Column:
    return Column("Verdict", list(pairs["verdict"]), numeric=False, bold=_decided(pairs))


def _decided(pairs: pd.DataFrame) -> list[bool]:
    return list(~pairs["verdict"].isin(_OPEN))


def _fixed(values: "pd.Series[float]") -> list[str]:
    return [f"{value:z.2f}" for value in values]
