"""Which of a long table's columns of numbers is likeliest to be its main result."""

from scmamp.tables.read._metric_names import metric_in, place_among_metrics
from scmamp.tables.read._names import names_bound, names_property, names_spread, words
from scmamp.tables.read.judge._survey import Survey


def likeliest_result(survey: Survey, algorithm: list[int], problem: list[int]) -> int:
    """A full and varied column, with a well-known name."""
    metrics = {j: metric_in(survey.raw.names[j], loosely=True) for j in survey.results}
    first_time = min((j for j in metrics if metrics[j] == "time"), default=len(survey.raw.names))

    shared = [j for j in survey.labels if j not in algorithm and survey.crossed(j, algorithm[0])]
    has_rivals = survey.count(*problem, *shared) <= len(survey.raw.places) / 2
    setting = [*problem, *shared] if has_rivals else problem

    def drawbacks(column: int) -> tuple[float, ...]:
        name, word = survey.raw.names[column], metrics[column]
        said = set(words(name))
        is_fixed = not all(survey.splits(column, known) for known in (setting, algorithm))
        is_flat = survey.share_of_commonest(column) > 0.5
        # Exact solvers all find the same objective value, and differ in their times.
        is_tied = (
            bool(problem) and word == "objective" and survey.share_of_ties(column, problem) > 0.75
        )
        is_poor = survey.share_of_numbers(column) < 0.7
        describes = not word and (names_property(name) or names_bound(name))
        is_aside = names_spread(name) or (word != "time" and "train" in said)
        # What has an unknown name and stands after the time is a count of steps or the like.
        is_detail = not word and column > first_time
        is_preliminary = not said.isdisjoint(("val", "valid", "validation"))
        is_extreme = not said.isdisjoint(("best", "worst", "min", "max"))
        return (
            is_fixed or is_flat or is_tied,
            describes or is_aside or is_detail or survey.share_of_numbers(column) < 0.2,
            place_among_metrics(word) >= place_among_metrics(None),
            is_poor,
            is_preliminary,
            place_among_metrics(word),
            is_extreme,
        )

    return min(survey.results, key=drawbacks)
