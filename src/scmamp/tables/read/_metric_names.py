"""What a name says about the metric: which it is, and whether higher is better in it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from scmamp.tables.read._names import is_coined, names_algorithms, names_problems, words

_METRIC_COLUMNS = re.compile(r"(\w+ )?(metric|measure|indicator|criterion)s?( (name|id))?")
#: What a metric is computed on, or how it is summarised. Such a word names no algorithm.
_QUALIFIERS = re.compile(
    r"train(ing)?|test(ing)?|val(id|idation)?|cv|fit|predict(ion)?|inference|eval(uation)?|total"
    r"|mean|avg|average|median|best|worst|min|max|peak|final|macro|micro|weighted|balanced|cpu|wall"
    r"|run(ning)?|solve|solving|exec(ution)?|comput(e|ing|ation)|[kmg]b|s"
)

_TIMES = ("time", "runtime", "seconds", "secs", "sec", "ms", "duration", "elapsed", "latency")
_LOWER = (
    *("error", "errors", "err", "incorrect", "ce", "mmce", "loss", "logloss", "brier", "nll"),
    *("rmse", "mse", "sse", "mae", "mape", "smape", "mase", "crps", "wer", "perplexity", "regret"),
    *("gap", "cost", "makespan", "igd", "gd", "ep", "nhv", "sp", "spacing", "epsilon"),
)
#: Lower is better in these too, but they are seldom the main result.
_INCIDENTAL = ("memory", "mem", "rss", "rank", "ranks")
_HIGHER = (
    *("accuracy", "acc", "correct", "auc", "auroc", "f1", "mcc", "kappa", "r2", "hv", "ndcg"),
    *("top1", "top5", "bleu", "hypervolume", "reward", "precision", "recall"),
)
_EITHER = ("value", "result", "score", "rate", "fitness", "objective")
#: The words that name a metric. A paper is likelier to be about an earlier one.
_METRICS = (*_HIGHER, *_LOWER, *_EITHER, *_TIMES, *_INCIDENTAL)

_INITIALS = ("ce", "gd", "ep", "sp", "ms")

#: Metrics whose words may as well name an algorithm, as in "Euclidean distance" and "MAP", or be
#: part of a longer word. They count only in a name that is known to be a metric's.
_LOOSELY = {
    "accuracy": re.compile(
        r"\w*(accuracy|auc|recall|precision)|auprc|aupr|m?ap|mrr|m?iou|dice|psnr|ssim|ari|nmi|ami"
        r"|cindex|spearman|pearson|rouge\w*|silhouette|success|return|profit|throughput|speed(up)?"
        r"|acuracias?|exactitud|genauigkeit"
    ),
    "error": re.compile(
        r"\w*(loss|errors?|brier|mape|rmse|rmsse|entropy)|rmsle|msle|mre|rae|wql|ert|ece|fid|cer|ppl"
        r"|par\d+|distance|deviation|dev|desv|rpd|arpd|residual|violation|custo|erros?|erreur|fehler"
    ),
    "time": re.compile(r"\w*times?|cpu|time(train|test|predict|both)|tiempo|tempo|temps|\w*zeit"),
}
#: Lower is better in these, and unlike "error" or "time" they are in no name for another reason.
_TECHNICAL = (
    *("rmse", "mse", "sse", "mape", "smape", "mase", "crps", "wer", "logloss", "brier", "nll"),
    *("mmce", "perplexity", "makespan", "igd", "nhv", "runtime", "runtimes", "latency"),
)


@lru_cache(maxsize=16384)
def metric_in(name: str, *, loosely: bool = False) -> str | None:
    """The word in `name` that is a metric. Every unit of time is ``time``."""
    found = [word for word in words(name) if word in _METRICS or (loosely and _kin(word))]
    if "ms" in found and words(name)[-1] != "ms":
        found.remove("ms")
    # Initials and loose words may be the algorithm's, as in "GD error", and "score" says least.
    word = min(found, key=lambda w: (w in _EITHER, w in _INITIALS, w not in _METRICS), default=None)
    return "time" if word and (word in _TIMES or _kin(word) == "time") else word


def _kin(word: str) -> str | None:
    """The usual metric that a word is loosely like."""
    return next((kin for kin, pattern in _LOOSELY.items() if pattern.fullmatch(word)), None)


def place_among_metrics(word: str | None) -> float:
    """A number that is lower for a metric that a paper is likelier to be about."""
    if word in _METRICS:
        return _METRICS.index(word)
    kin = _kin(word or "")
    # A column with an unknown name is likelier to be the result than a time is.
    return _METRICS.index({"accuracy": _LOWER[0], "error": _EITHER[0]}.get(kin or "", "time")) - 0.5


def names_metric(name: str) -> bool:
    """Such as ``RMSE`` or ``SVM_time``, but not ``InceptionTime``."""
    return metric_in(name) is not None and not (without_metric(name) and is_coined(name))


def names_only_a_metric(name: str) -> bool:
    """Whether `name` holds a word such as ``rmse``, which means nothing else."""
    return any(word in _TECHNICAL for word in words(name))


def names_any_result(name: str) -> bool:
    """Such as ``value`` or ``test_score``, which do not say what was measured."""
    return metric_in(name) in _EITHER or (metric_in(name) is not None and "metric" in words(name))


def are_metrics(name: str, labels: Sequence[str]) -> bool:
    """Whether a column with this name and these distinct labels says what each row measures."""
    if names_algorithms(name) or names_problems(name):
        return False
    found = [metric_in(label) for label in labels[:50] if names_metric(label)]
    is_named = _METRIC_COLUMNS.fullmatch(" ".join(words(name))) is not None
    return is_named or (len(found) > len(labels) / 2 and len({*found}) > 1)


def shared_metric(headers: Sequence[str]) -> str | None:
    """The metric in names such as ``SVM_error``. Initials, such as GD, may be an algorithm's."""
    word, *others = {metric_in(name, loosely=True) for name in headers}
    are_plain = not any(is_coined(name) and without_metric(name) for name in headers)
    return word if word and len(word) > 2 and are_plain and not others else None


@lru_cache(maxsize=16384)
def without_metric(name: str, *, loosely: bool = False) -> str:
    """What is left of a name such as ``SVM_test_acc`` to tell the algorithm."""
    metric = metric_in(name, loosely=loosely)

    def tells_metric(word: str) -> bool:
        is_plain = word in _METRICS and word not in _INITIALS
        return is_plain or (metric is not None and metric_in(word, loosely=loosely) == metric)

    return " ".join(w for w in words(name) if not (tells_metric(w) or _QUALIFIERS.fullmatch(w)))


def higher_is_better(name: str) -> bool | None:
    """The direction of a metric, or None if its name does not tell."""
    found = set(words(re.sub(r"(?i)time.?series", "", name)))
    if found.isdisjoint((*_HIGHER, *_LOWER, *_TIMES, *_INCIDENTAL)):
        found |= {kin for word in found if (kin := _kin(word))}
    higher = not found.isdisjoint(_HIGHER)
    lower = not found.isdisjoint(_LOWER + _TIMES + _INCIDENTAL)
    if higher == lower or not found.isdisjoint(("neg", "negative", "per", "reduction")):
        return None
    return higher
