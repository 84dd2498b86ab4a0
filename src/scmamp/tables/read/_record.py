"""The plain record of how a table was read, with which every summary and report opens."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from scmamp._alerts import listing

#: The key of a frame's ``attrs`` under which `readTable` leaves its record.
_ATTRIBUTE = "scmamp.reading"


@dataclass(frozen=True)
class Reading:
    """What was taken as the algorithms, problems, runs and metric of a table.

    Attributes
    ----------
    algorithms : tuple of str
        The algorithms' names.
    n_problems : int
        The number of problems that are analysed.
    first_problems : tuple of str
        The labels of the first three.
    algorithm_columns, problem_columns, run_columns : tuple of str
        The columns that name the algorithms, the problems and the runs, where any do.
    runs : (int, int)
        The fewest and the most runs that an algorithm has on a problem.
    metric : str or None
        The metric's name, if the table gives one.
    mixed_metrics : tuple of str
        The metrics' names, if the problems differ in their metric.
    averaged : tuple of str
        The other columns in which the runs of one mean differ.
    left_out : tuple of str
        A phrase for each kind of row or column that was not used.
    transposed : bool
        Whether the algorithms were in rows and the problems in columns.
    missing : {"drop", "worst"}
        Whether a problem with a missing result is dropped, or the result is ranked last.
    n_missing : int
        The number of results that were missing.
    doubts : tuple of str
        The warnings about the reading.
    direction_assumed : bool
        Whether higher was taken to be better, though nothing in the table says so.
    """

    algorithms: tuple[str, ...]
    n_problems: int
    first_problems: tuple[str, ...] = ()
    algorithm_columns: tuple[str, ...] = ()
    problem_columns: tuple[str, ...] = ()
    run_columns: tuple[str, ...] = ()
    runs: tuple[int, int] = (1, 1)
    metric: str | None = None
    mixed_metrics: tuple[str, ...] = ()
    averaged: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    transposed: bool = False
    missing: str = "drop"
    n_missing: int = 0
    doubts: tuple[str, ...] = ()
    direction_assumed: bool = False

    def lines(self) -> list[tuple[str, str]]:
        """The record in words, as pairs of a heading and its text."""
        fewest, most = self.runs
        runs = f"{fewest} to {most}" if fewest < most else str(most)
        examples = ", ".join(
            [*self.first_problems, *["..."] * (self.n_problems > len(self.first_problems) > 0)]
        )
        algorithms = _source(self.algorithm_columns) or ", one in each column"
        problems = ", one in each column" if self.transposed else _source(self.problem_columns)
        if not (problems or examples) and self.n_problems > 1:
            problems = ", one in each row (assumed not to be the folds of one data set)"
        fate = "are ranked last" if self.missing == "worst" else "drop their problems"
        names = listing(self.algorithms, 12, str)
        texts = {
            "Algorithms": f"{len(self.algorithms)}{algorithms}: {names}",
            "Problems": f"{self.n_problems}{problems}{': ' if examples else ''}{examples}",
            "Runs": most > 1 and f"{runs} on each problem{_source(self.run_columns)}",
            "Metric": self.metric or " or ".join(self.mixed_metrics),
            "Averaged": most > 1 and self.n_problems > 1 and self._averaged(),
            "Left out": "; ".join(self.left_out),
            "Missing": self.n_missing and f"{self.n_missing} result(s), which {fate}",
        }
        return [(heading, str(text)) for heading, text in texts.items() if text]

    def _averaged(self) -> str:
        differing = f", which differ in {listing(self.averaged)}" if self.averaged else ""
        return f"each algorithm's runs on a problem{differing}"

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON holds it."""
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}


def _source(columns: tuple[str, ...]) -> str:
    named = [name for name in columns if name]
    return f", from column{'s' * (len(named) > 1)} {listing(named)}" if named else ""


def attach(table: pd.DataFrame, reading: Reading) -> None:
    """Leave the record with the table. It is text, since pandas copies and stores ``attrs``."""
    table.attrs[_ATTRIBUTE] = json.dumps([_fingerprint(table), reading.to_dict()])


def attached(table: object) -> Reading | None:
    """The record that came with a table, unless the table has been changed since."""
    if not isinstance(table, pd.DataFrame) or _ATTRIBUTE not in table.attrs:
        return None
    fingerprint, record = json.loads(table.attrs[_ATTRIBUTE])
    if fingerprint != _fingerprint(table):
        return None
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in record.items()}
    return Reading(**fields)


def _fingerprint(table: pd.DataFrame) -> str:
    labels = repr((table.columns.tolist(), list(table.index.names), table.index[:3].tolist()))
    return hashlib.sha256(labels.encode() + table.to_numpy().tobytes()).hexdigest()
