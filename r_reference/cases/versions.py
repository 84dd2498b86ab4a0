"""Other versions of R and its packages: what each changes, and the option that reproduces it."""

import scmamp as s
from r_reference.cases import Case
from r_reference.cases._designs import table
from r_reference.cases._frequentist_inputs import GROUPED, TWO_DECIMALS
from scmamp import pmcmrplus, rstats
from scmamp._differences import versions as d

TIED_DIFFERENCES = [1, -1, 0, -1, 2, 2, 0, -1, 2, 3, 1, 2, 0, 1, 0]
#: scmamp 0.2.55 fails on groups that are text.
BY_SIZE = GROUPED.drop(columns="kind")
GROUPED_RANKS = {"data": BY_SIZE, "group_by": "size", "use_rank": True, "decreasing": False}
#: No R without long double runs here, so R's function gets the row means that such an R computes.
IN_DOUBLES = {
    "r_template": """call <- quote({call}); test <- eval(call[[1]])
    environment(test) <- list2env(parent = environment(test), list(
      rowMeans = function(x, ...) Reduce(`+`, as.data.frame(x)) / ncol(x)))
    eval(replace(call, 1, list(test)))"""
}


def with_and_without(option, difference, function, label, arguments, **settings):
    """Our default differs from the other version, and the option gives that version's numbers."""
    yield Case(function, f"{label}, by default", arguments, difference, **settings)
    yield Case(function, f"{label}, by option", arguments | option, **settings)


CASES = [
    *with_and_without(
        {"r_version": "4.6"}, d.EXACT_WITH_TIES, rstats.wilcox_test, "R 4.6",
        {"x": TIED_DIFFERENCES}, r_version="4.6",
    ),
    *(
        case
        for control in (None, "min")
        for case in with_and_without(
            {"scmamp_version": "0.2.55"}, d.OLD_GROUP_SUMMARY, s.postHocTest,
            f"0.2.55, control {control}", GROUPED_RANKS | {"control": control},
            package_version="0.2.55",
        )
    ),
    *(
        case
        for method in ("single-step", "holm")
        for case in with_and_without(
            {"pmcmrplus_version": "1.9.6"}, d.OLD_CONOVER, pmcmrplus.frdAllPairsConoverTest,
            f"1.9.6, {method}", {"y": table(8, 4, 1, decimals=1), "p_adjust_method": method},
            package_version="1.9.6",
        )
    ),
    *with_and_without(
        {"long_double": False}, d.NO_LONG_DOUBLE, s.friedmanAlignedRanksTest, "no long double",
        {"data": TWO_DECIMALS}, mirror_with=IN_DOUBLES,
    ),
]  # fmt: skip
