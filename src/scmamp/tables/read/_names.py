"""What the name of a column or row says about its role."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

_PROBLEMS = re.compile(
    r"(key )?(problem|data ?set|data|instance|function|func|fid|benchmark|task|db|case|name"
    r"|test case|game|env|environment|problema|probleme|datensatz|instancia|funcion|funcao|fonction"
    r"|funktion)s?( ?(name|id|no|number))?"
)
_ALGORITHMS = re.compile(
    r"(\w+ )?(algorithm|algo?|method|model|solver|classifier|regressor|learner|estimator|framework"
    r"|pipeline|scheme|optimi[sz]er|approach|technique|heuristic|system|agent|team|strategy|treatment"
    r"|forecaster|detector|tecnica|abordagem|clasificador|classificador|verfahren"
    r"|algoritmo|algorithme|algorithmus|metodo|methode|modelo|modell)s?( ?(name|id))?"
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
    r"(mean|average|avg|median|total|wins?) .*|.* (rank(ing)?s?|mean|avg|ave|average|wins)"
    r"|((n|no|num|number|times)( of)? )?(best|worst|min|max|count)"
)
_CENTRES = re.compile(r"(mean|average|avg|ave|median|media|promedio|moyenne)( \w+)?")
_EXTREMES = re.compile(r"(best|worst|min|max|minimum|maximum|rank|time)( \w+)?")
_PICKS = re.compile(r"(.* )?(best|worst|min|max|all|oracle|vbs|chosen|selected|winner)( .*)?")
_COMPARISONS = re.compile(r"(.* )?(vs|diff|difference|improvement|speedup|p ?val(ue)?)( .*)?")
_P_VALUES = re.compile("p values?")
_SPREADS = re.compile(
    r"(.* )?(std|sd|stdev|stddev|stderr|sem|standard (deviation|error)|variance|iqr)( .*)?"
    r"|.+ var"
)
_MODEL_SIZES = re.compile(
    r"((n|num|number of) )?(params|parameters|g?flops)( [kmbg])?|model size( [kmbg]b?)?"
    r"|(.* )?([kmb]params|[mg]flops|[mg]macs)"
)
_PROPERTIES = re.compile(
    r"(n|nr|num|number|no of)( of)? [a-z]{3,}( .*)?"
    r"|(.* )?(size|len|length|width|dim|ratio|perc|percentage|year|version)"
    r"|(?!n[nm]$)"  # NN and NM are algorithms.
    r"(n|no )?(n|m|d|fe|dim|dimension|feat|feature|attr|attribute|class|classe|sample|example|inst"
    r"|instance|year|budget)s?"
)
_UNIT = re.compile(r" *[(\[][^()]{1,8}[)\]]$")
_BOUNDS = re.compile(
    r"(\w+ )?best known( value)?|(known |global )?(opt|optimum|optimal|ideal|best|best known|bks"
    r"|oracle|(lower|upper) bound|lb|ub)( (value|solution|cost))?"
)


def names_problems(name: str) -> bool:
    """Such as ``dataset`` or ``Problem name``."""
    return _matches(_PROBLEMS, name)


def names_algorithms(name: str) -> bool:
    """Such as ``model`` or ``learner_id``. ``Models:`` introduces the names to its right."""
    rows = re.split(r"[/\\]", name)[0]  # As in "Model/adapter", or "Method \\ Data set".
    return (_matches(_ALGORITHMS, name) or _matches(_ALGORITHMS, rows)) and not name.endswith(":")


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


def names_ids(name: str) -> bool:
    """Such as ``id``, ``task_id`` or ``fold``."""
    return _matches(_IDS, name) or names_runs(name)


def names_summary(name: str) -> bool:
    """Such as ``Average`` or ``Avg. rank``."""
    return _matches(_SUMMARIES, name)


def names_centre(name: str) -> bool:
    """Such as ``Mean`` or ``Median``, and no more."""
    return _matches(_CENTRES, name) and len(words(name)) == 1


def names_summary_row(name: str) -> bool:
    """Also such as ``Mean of all``. Among columns, ``Mean shift`` is an algorithm."""
    is_phrase = _matches(_SUMMARY_ROWS, name) and not is_coined(name)
    return names_summary(name) or is_phrase or _matches(_P_VALUES, name)


def names_spread(name: str) -> bool:
    """Such as ``SVM_std``."""
    return _matches(_SPREADS, name) and (not is_coined(name) or "std" in words(name))


def names_property(name: str) -> bool:
    """Such as ``Size``, ``n_events`` or ``#features``."""
    is_count = _matches(_PROPERTIES, _UNIT.sub("", name)) and not is_coined(name)
    return is_count or names_model_size(name) or name.startswith(("#", "|"))


def names_model_size(name: str) -> bool:
    """Such as ``Params (M)``."""
    return _matches(_MODEL_SIZES, _UNIT.sub("", name))


def names_pick(name: str) -> bool:
    """Such as ``MAX`` or ``best_acc``, which may repeat one of the algorithms in each row."""
    return _matches(_PICKS, name)


def names_comparison(name: str) -> bool:
    """Such as ``GA vs. PSO`` or ``speedup``."""
    return _matches(_COMPARISONS, name)


def is_like_formula(name: str) -> bool:
    """Such as ``A - B`` and ``A/B``, but also ``MOEA/D``."""
    return re.search(r"\S - \S|\S/\S", name) is not None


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


def centre_among(labels: Sequence[str]) -> str | None:
    """The label of the means, if some distinct labels are such as Best, Mean and Std."""
    centres = []
    for text in labels:
        if names_spread(text) or _matches(_EXTREMES, text):
            continue
        if not _matches(_CENTRES, text):
            return None
        centres.append(text)
    return centres[0] if 0 < len(centres) < len(labels) else None


def are_problems(labels: Sequence[object]) -> bool:
    """Such as ``task1``, ``task2``, or ``F1``, ``F2``."""
    return all(_matches(_ONE_PROBLEM, str(label)) for label in labels)


@lru_cache(maxsize=16384)
def words(name: str) -> tuple[str, ...]:
    """A name's words, in lower case and without accents. Blanks, signs or capitals part them."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower()))


def common_ending(names: Sequence[str]) -> str:
    """The words with which several names all end, after words of their own."""
    backwards = [words(name)[:0:-1] for name in names]
    shared = takewhile(lambda each: len({*each}) == 1, zip(*backwards, strict=False))
    return " ".join(reversed([each[0] for each in shared])) if len(names) > 1 else ""


def is_coined(name: str) -> bool:
    """Whether a name is joined as algorithms' are, such as ``N-BEATS`` or ``LambdaRank``."""
    return (
        re.search(r"[_ .(]", name) is None and re.match(r".*-|[A-Z].*[a-z][A-Z]", name) is not None
    )


def _matches(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.fullmatch(" ".join(words(name)) or name) is not None
