"""Where the functions of `scmamp.pmcmrplus` that mirror PMCMR 4.3 part from it."""

from scmamp._differences import Difference, Kind

_NUMBERS = ("statistic", "p.value")

CONOVER_SWAPPED = Difference(
    "pmcmr-conover-swapped",
    Kind.WRONG,
    ("pmcmrplus.posthoc_friedman_conover_test",),
    in_r="PMCMR's standard error swaps the numbers of blocks and groups, so with more blocks than "
    "groups the p-values are far too small. PMCMRplus corrected this.",
    here="The standard error is Conover's, as in frdAllPairsConoverTest.",
    fields=_NUMBERS,
)
JONCKHEERE_TIES = Difference(
    "pmcmr-jonckheere-ties",
    Kind.WRONG,
    ("pmcmrplus.jonckheere_test",),
    in_r="PMCMR's variance ignores ties, so z is too near 0. PMCMRplus corrected this.",
    here="The variance is corrected for ties, as in jonckheereTest.",
    fields=_NUMBERS,
)
RANKED_LAST = Difference(
    "pmcmr-missing-ranked-last",
    Kind.WRONG,
    ("pmcmrplus.posthoc_friedman_nemenyi_test", "pmcmrplus.posthoc_friedman_conover_test"),
    in_r="PMCMR ranks a missing value as the largest of its block.",
    here="Blocks with a missing value are dropped, with a warning that names them.",
    fields=_NUMBERS,
)
QUADE_DROPPED = Difference(
    "pmcmr-quade-dropped",
    Kind.WRONG,
    ("pmcmrplus.posthoc_quade_test",),
    in_r="PMCMR drops a block with a missing value, but still counts it in the standard error "
    "and the degrees of freedom.",
    here="Only the complete blocks count.",
    fields=_NUMBERS,
)
QUADE_ROW_ORDER = Difference(
    "pmcmr-quade-row-order",
    Kind.ACCIDENT,
    ("pmcmrplus.posthoc_quade_test",),
    in_r="Given vectors, PMCMR ignores the groups' labels and takes each block's values in the "
    "order of the rows.",
    here="Each value belongs to the group that labels it.",
    fields=_NUMBERS,
)
JONCKHEERE_ROW_ORDER = Difference(
    "pmcmr-jonckheere-row-order",
    Kind.ACCIDENT,
    ("pmcmrplus.jonckheere_test",),
    in_r="PMCMR takes the rows to be sorted by group, and otherwise compares the wrong values.",
    here="Each value belongs to the group that labels it.",
    fields=_NUMBERS,
)
CONOVER_NEGATIVE = Difference(
    "pmcmr-conover-negative",
    Kind.FAILS,
    ("pmcmrplus.posthoc_friedman_conover_test",),
    in_r="With fewer blocks than groups, PMCMR's variance can be zero or negative, which gives no"
    " usable number.",
    here="The result is then that of r_compat=False.",
    fields=_NUMBERS,
)
