"""The correlation between the runs of a single problem, which its test needs."""

from scmamp._options import is_flag, is_given, option
from scmamp.tables.read._names import words
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import distinct
from scmamp.tables.read._record import Reading
from scmamp.tables.read.judge._doubt import Doubt

#: More folds than this are likelier to be several rounds of cross-validation than one.
_MOST_FOLDS = 10


def doubt_correlation(part: Part, reading: Reading) -> Doubt | None:
    """Ask a command for ``--rho``. No table proves it, since 10 folds may be 5 folds twice."""
    if reading.n_problems > 1 or not is_flag("rho") or is_given("rho"):
        return None
    message = (
        f"A test on the runs of one problem needs {option('rho')}, their correlation: 1/k for "
        "k-fold cross-validation, however often it is repeated, and 0 for independent runs."
    )
    if folds := _count_folds(part):
        message += f" These seem to be from {folds}-fold cross-validation."
        return Doubt(message, {"rho": f"{1 / folds:.4g}"}, strong=True)
    return Doubt(message, strong=True)


def _count_folds(part: Part) -> int | None:
    """The number of labels in the one column that speaks of folds or splits, if they are few."""
    raw, counts = part.layout.raw, []
    for j in part.layout.fold:
        labels = distinct(raw.columns[j])[1]
        said = {word.rstrip("0123456789") for word in words(raw.names[j]) + words(labels[0])}
        if not said.isdisjoint(("fold", "split", "cv")):
            counts.append(len(labels))
    return counts[0] if len(counts) == 1 and 1 < counts[0] <= _MOST_FOLDS else None
