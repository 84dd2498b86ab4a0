"""The whole analysis: of each metric, over all its problems and within each group."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

import scmamp
from scmamp._alerts import collecting, listing, warn
from scmamp._core.progress import progress_bar
from scmamp._options import option
from scmamp.report.analysis._caveats import caveats
from scmamp.report.analysis._data import Data, as_data
from scmamp.report.analysis._pairs import estimate_contrasts, judge_pairs, summarise
from scmamp.report.analysis._record import Analysis
from scmamp.report.analysis._request import Request
from scmamp.report.analysis._runs import interquartile_means, tabulate_runs
from scmamp.report.analysis._second_opinion import SecondOpinion, second_opinion
from scmamp.report.analysis._settings import settle
from scmamp.report.analysis._tests import run_tests
from scmamp.tables.read._results import Results

#: More groups and metrics than this make no report that anyone could read.
_MOST_PARTS = 100


def analyse(metrics: Sequence[Results], request: Request) -> Analysis:
    """The analysis of the first metric, which holds those of all if there are several."""
    count = sum(1 + (0 if each.groups is None else each.groups.nunique()) for each in metrics)
    if count > _MOST_PARTS:
        raise ValueError(
            f"One report holds at most {_MOST_PARTS} groups and metrics, but these make {count}. "
            f"Choose fewer, or keep some of the rows with {option('where')}."
        )
    if len(metrics) == 1:
        return _with_groups(metrics[0], request, request.metric_name or metrics[0].reading.metric)
    if request.metric_name is not None:
        warn(f"{option('metric_name')} has no effect: each of the metrics keeps its own name.")
    if request.rope:
        warn(
            f"{option('rope', request.rope)} is applied to every metric, each in its own units. "
            "Unless they share a scale, compare each metric on its own, with a rope that suits it."
        )
    parts = [_with_groups(results, request, results.reading.metric) for results in metrics]
    return replace(parts[0], metrics={str(part.metric): part for part in parts})


def finished(found: Analysis) -> Analysis:
    """Each complete analysis passes through here, where the bridge can check it against R."""
    return found


def _with_groups(results: Results, request: Request, metric: str | None) -> Analysis:
    # A correlation means nothing to a t-test, unless its rows are folds.
    rows_are_folds = request.test == "t-test" and request.rho is not None and results.runs is None
    data = as_data(results, rows_are_folds)
    whole = _analyse_table(data, request, metric)
    notes = tuple(dict.fromkeys([*results.reading.doubts, *whole.notes]))
    whole = replace(
        whole,
        reading=results.reading,
        dropped=results.dropped,
        notes=notes,
        interquartile_means=interquartile_means(data, whole.settings, request),
    )
    if results.groups is None:
        return whole
    members = {label: (results.groups == label).to_numpy() for label in _in_order(results.groups)}
    lone = [label for label, chosen in members.items() if chosen.sum() < 2]
    if len(lone) == len(members):
        remedy = "Choose a column that several problems share."
        if results.reading.problem_columns == (results.groups.name,):
            remedy = (
                "That column was also taken as the problems' labels. Name all the columns that "
                f"tell the problems apart with {option('problem')}, or pass "
                f"{option('repeated', 'keep')} if each row is a problem."
            )
        raise ValueError(
            f"{option('group_by', results.groups.name)} leaves one problem in each group, but a "
            f"comparison needs at least 2. {remedy}"
        )
    if lone:
        note = f"Groups of one problem count only among all problems together: {listing(lone)}."
        warn(note)
        whole = replace(whole, notes=(*notes, note))
    groups, column = {}, str(results.groups.name)
    with progress_bar("Comparing groups", len(members) - len(lone), request.progress) as bar:
        for label, chosen in members.items():
            if label not in lone:
                own = results.subset(chosen)
                group = _analyse_table(as_data(own, rows_are_folds), request, metric)
                groups[label] = replace(group, group_by=column, group=label)
                bar.update()
    return replace(whole, group_by=column, groups=groups)


def _in_order(groups: "pd.Series[str]") -> list[str]:
    """The groups' labels: by size if they are all numbers, and else as they first appear."""
    labels = list(groups.unique())
    try:
        return sorted(labels, key=float)
    except ValueError:
        return labels


def _analyse_table(data: Data, request: Request, metric: str | None) -> Analysis:
    with collecting() as warned:
        settings = settle(request, data)
        tests = run_tests(data, settings, request)
        summary, contrasts = summarise(data, tests), estimate_contrasts(data)
        order = summary.index
        pairs = judge_pairs(data, order, tests, contrasts, settings, request.progress)
        # Sign flips and Kendall's W take the rows as independent, and folds overlap.
        second, kendall_w = SecondOpinion(), None
        if not data.one_problem:
            second = second_opinion(data.scores[order], settings, request)
            kendall_w = scmamp.kendallW(data.scores)
        bayes = None
        if settings.rope is not None:
            # Loading the samplers takes as long as a small comparison does.
            from scmamp.report.analysis._bayes_tests import run_bayes

            bayes = run_bayes(data, pairs, settings, request)
        folds = data.scores if data.one_problem else data.runs if data.has_folds else None
        found = Analysis(
            summary=summary.assign(**second.summary),
            omnibus=tests.omnibus,
            pairs=pairs.assign(**second.pairs),
            corrected_pval=tests.adjusted,
            contrasts=contrasts,
            bayes=bayes,
            settings=settings,
            scores=data.scores,
            n_folds=None if folds is None else len(folds),
            dropped=(),
            notes=(),
            metric=metric,
            one_problem=data.one_problem,
            mixed_metrics=data.mixed_metrics,
            negated=data.negated,
            kendall_w=kendall_w,
            max_t=second.omnibus,
            runs=data.runs,
        )
    # What it says of too few runs is about that table alone, and no fault of the call.
    with collecting() as on_runs:
        found = replace(found, runs_table=tabulate_runs(data, settings, request, metric))
    for message, category in warned.items():
        warn(message, category)
    notes = (*warned, *caveats(found, data), *(f"In the table of runs: {note}" for note in on_runs))
    return finished(replace(found, notes=notes))
