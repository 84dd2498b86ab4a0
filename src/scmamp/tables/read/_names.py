"""What the name of a column or row says about its role."""

import re
from collections.abc import Sequence
from functools import lru_cache

_PROBLEMS = re.compile(
    r"(key )?(problem|data ?set|data|instance|function|func|benchmark|task|db|case|test case|name"
    r"|problema|problème|datensatz|instancia|función|fonction|funktion)s?"
    r"( ?(name|id|no|number))?"
)
_ALGORITHMS = re.compile(
    r"(\w+ )?(algorithm|algo?|method|model|solver|classifier|regressor|learner|estimator|framework"
    r"|pipeline|scheme|optimi[sz]er|approach|technique|heuristic|system|agent"
    r"|algoritmo|algorithme|algorithmus|m[ée]todo|m[ée]thode|modelo|modell)s?( ?(name|id))?"
)
_VARIANTS = re.compile(r"(.* )?(option|param|parameter|config|configuration|variant)s?( .*)?")
_RUNS = re.compile(
    r"((key|cv|random|outer|inner|test) )?(run|fold|split|seed|rep|repeat|repetition|replicate"
    r"|replication|iter|iteration|trial|resample|execution|random state)"
    r"( ?(no|number|id|idx|index))?"
)
_ONE_RUN = re.compile(r"(run|fold|split|seed|rep|trial|resample|cv) ?\d+( .*)?")
_ONE_PROBLEM = re.compile(r"(task|data ?set|problem|instance|function|case|f) ?\d+")
_IDS = re.compile(r"(.* )?(id|idx|index)|#|no|nr|num|number|row|unnamed 0")
_SUMMARIES = re.compile(
    r"(overall |grand )?(mean|average|avg|ave|median|total|sum|overall|std|sd|stdev|rank|wins?"
    r"|media|promedio|moyenne|mittelwert|durchschnitt)s?"
    r"( (rank(ing)?s?|acc(uracy)?|error|score|value|result|perf(ormance)?|dev(iation)?|all))?"
)
_SUMMARY_ROWS = re.compile(
    r"(mean|average|avg|median|total) .*|.* (rank(ing)?s?|mean|avg|average|wins)"
)
_P_VALUES = re.compile("p values?")
_SPREADS = re.compile(
    r"(.* )?(std|sd|stdev|stddev|stderr|sem|standard (deviation|error)|variance|iqr)( .*)?"
    r"|.+ var"
)
_MODEL_SIZES = re.compile(
    r"((n|num|number of) )?(params|parameters|g?flops)( [kmbg])?|model size"
    r"|(.* )?([kmb]params|[mg]flops|[mg]macs)"
)
_PROPERTIES = re.compile(
    r"(n|nr|num|number|no of)( of)? [a-z]{3,}( .*)?"
    r"|(.* )?(size|len|length|width|dim|ratio|perc|percentage)"
    r"|(n|no )?(n|m|d|fe|dim|dimension|feat|feature|attr|attribute|class|classe|sample|example|inst"
    r"|instance|year|budget)s?"
)
_BOUNDS = re.compile(
    r"(known |global )?(opt|optimum|optimal|best|best known|bks|oracle|(lower|upper) bound|lb|ub)"
    r"( (value|solution|cost))?"
)
_METRIC_COLUMNS = re.compile(r"(\w+ )?(metric|measure|indicator|criterion)s?( (name|id))?")
#: What a metric is computed on, or how it is summarised. Such a word names no algorithm.
_QUALIFIERS = re.compile(
    r"train(ing)?|test(ing)?|val(id|idation)?|fit|predict(ion)?|total|mean|avg|average|cpu|wall|s"
)

_TIMES = ("time", "runtime", "seconds", "secs", "sec", "ms", "duration", "elapsed", "latency")
_LOWER = (
    *("error", "errors", "err", "incorrect", "ce", "mmce", "loss", "logloss", "brier", "nll"),
    *("rmse", "mse", "sse", "mae", "mape", "smape", "mase", "crps", "perplexity", "regret", "gap"),
    *("cost", "makespan", "igd", "gd", "ep", "nhv", "sp", "spacing", "epsilon"),
)
#: Lower is better in these too, but they are seldom the main result.
_INCIDENTAL = ("memory", "rank")
_HIGHER = (
    *("accuracy", "acc", "correct", "auc", "auroc", "f1", "mcc", "kappa", "r2", "hv"),
    *("top1", "top5", "hypervolume", "reward", "precision", "recall"),
)
_EITHER = ("value", "result", "score", "rate", "fitness", "objective")
#: The words that name a metric. A paper is likelier to be about an earlier one.
METRICS = (*_HIGHER, *_LOWER, *_EITHER, *_TIMES, *_INCIDENTAL)


def names_problems(name: str) -> bool:
    """Such as ``dataset`` or ``Problem name``."""
    return _matches(_PROBLEMS, name)


def names_algorithms(name: str) -> bool:
    """Such as ``model`` or ``learner_id``. ``Models:`` introduces the names to its right."""
    return _matches(_ALGORITHMS, name) and not name.endswith(":")


def names_variants(name: str) -> bool:
    """Such as ``Key_Scheme_options`` or ``param_depth``."""
    return _matches(_VARIANTS, name)


def names_runs(name: str) -> bool:
    """Such as ``fold`` or ``ExecutionId``."""
    return _matches(_RUNS, name)


def names_steps(name: str) -> bool:
    """Whether a column may count the steps of a run. ``iter`` may count the runs as well."""
    return not (names_runs(name) or names_property(name) or names_problems(name)) or any(
        word.startswith("iter") for word in words(name)
    )


def names_any_result(name: str) -> bool:
    """Such as ``value`` or ``test_score``, which do not say what was measured."""
    return metric_in(name) in _EITHER or (metric_in(name) is not None and "metric" in words(name))


def names_ids(name: str) -> bool:
    """Such as ``id``, ``task_id`` or ``fold``."""
    return _matches(_IDS, name) or names_runs(name)


def names_summary(name: str) -> bool:
    """Such as ``Average`` or ``Avg. rank``."""
    return _matches(_SUMMARIES, name)


def names_summary_row(name: str) -> bool:
    """Also such as ``Mean of all``. Among columns, ``Mean shift`` is an algorithm."""
    is_phrase = _matches(_SUMMARY_ROWS, name) and not _is_coined(name)
    return names_summary(name) or is_phrase or _matches(_P_VALUES, name)


def names_spread(name: str) -> bool:
    """Such as ``SVM_std``."""
    return _matches(_SPREADS, name) and (not _is_coined(name) or "std" in words(name))


def names_property(name: str) -> bool:
    """Such as ``Size``, ``n_events`` or ``#features``."""
    is_count = _matches(_PROPERTIES, name) and not _is_coined(name)
    return is_count or names_model_size(name) or name.startswith("#")


def names_model_size(name: str) -> bool:
    """Such as ``Params (M)``."""
    return _matches(_MODEL_SIZES, name)


def names_bound(name: str) -> bool:
    """Such as ``Optimum`` or ``Best known``."""
    return _matches(_BOUNDS, name)


def are_runs(labels: Sequence[object]) -> bool:
    """Such as ``Fold 1``, ``Fold 2``, or ``split0_test_score``."""
    return all(_matches(_ONE_RUN, str(label)) for label in labels)


def are_parts_of_data(name: str, labels: Sequence[str]) -> bool:
    """Whether a column with this name and these distinct labels parts training from test data."""
    if not 1 < len(labels) <= 4 or not all(text.isalpha() and len(text) > 2 for text in labels):
        return False
    return words(name) == ("split",) or {"train", "test"} <= {text[:5].lower() for text in labels}


def are_problems(labels: Sequence[object]) -> bool:
    """Such as ``task1``, ``task2``, or ``F1``, ``F2``."""
    return all(_matches(_ONE_PROBLEM, str(label)) for label in labels)


def are_metrics(name: str, labels: Sequence[str]) -> bool:
    """Whether a column with this name and these distinct labels says what each row measures."""
    if names_algorithms(name) or names_problems(name):
        return False
    found = [metric_in(label) for label in labels[:50] if names_metric(label)]
    return _matches(_METRIC_COLUMNS, name) or (len(found) > len(labels) / 2 and len({*found}) > 1)


def metric_in(name: str) -> str | None:
    """The word in `name` that is a metric. Every unit of time is ``time``."""
    found = [word for word in words(name) if word in METRICS]
    word = min(found, key=lambda word: word in _EITHER, default=None)
    return "time" if word in _TIMES else word


def names_metric(name: str) -> bool:
    """Such as ``RMSE`` or ``SVM_time``, but not ``InceptionTime``."""
    return metric_in(name) is not None and not (without_metric(name) and _is_coined(name))


def without_metric(name: str) -> str:
    """What is left of a name such as ``SVM_test_acc`` to tell the algorithm."""
    return " ".join(w for w in words(name) if w not in METRICS and not _QUALIFIERS.fullmatch(w))


def higher_is_better(name: str) -> bool | None:
    """The direction of a metric, or None if its name does not tell."""
    found = set(words(re.sub(r"(?i)time.?series", "", name)))
    higher = not found.isdisjoint(_HIGHER)
    lower = not found.isdisjoint(_LOWER + _TIMES + _INCIDENTAL)
    if higher == lower or not found.isdisjoint(("neg", "negative", "per", "reduction")):
        return None
    return higher


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """The words of a name in lower case, whether blanks, signs or capitals part them."""
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _is_coined(name: str) -> bool:
    """Whether a name is joined as algorithms' are, such as ``N-BEATS`` or ``LambdaRank``."""
    return (
        re.search(r"[_ .(]", name) is None and re.match(r".*-|[A-Z].*[a-z][A-Z]", name) is not None
    )


def _matches(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.fullmatch(" ".join(words(name)) or name) is not None
