"""Numbers that depend on the version of R or of its packages, and that an option reproduces."""

from scmamp._differences import Difference, Kind

EXACT_WITH_TIES = Difference(
    "r-4.6-wilcoxon",
    Kind.VERSION,
    ("rstats.wilcox_test", "rstats.pairwise_wilcox_test"),
    in_r="From R 4.6 on, wilcox.test is exact also with ties and zeros, and it then ranks the "
    "zeros. Earlier versions drop the zeros and use the normal approximation.",
    here='By default we follow R 4.4, and r_version="4.6" gives the later ones.',
)
OLD_GROUP_SUMMARY = Difference(
    "scmamp-0.2.55-summary",
    Kind.VERSION,
    ("postHocTest",),
    in_r="With group.by and use.rank, scmamp 0.2.55 ignores decreasing=FALSE in the summary, so "
    'rank 1 is the worst algorithm, and the control "min" or "max" follows that summary.',
    here='Our summary follows decreasing, and scmamp_version="0.2.55" gives the old one.',
    fields=("summary", "raw.pval", "corrected.pval"),
)
OLD_CONOVER = Difference(
    "pmcmrplus-before-1.9.10",
    Kind.VERSION,
    ("pmcmrplus.frdAllPairsConoverTest",),
    in_r="Before PMCMRplus 1.9.10, the standard error of Conover's test rested on a wrong Friedman "
    "statistic, which changes every p-value.",
    here='By default we use the later formula, and pmcmrplus_version="1.9.6" gives the old one.',
    fields=("statistic", "p.value"),
)
NO_LONG_DOUBLE = Difference(
    "no-long-double",
    Kind.VERSION,
    (
        "friedmanAlignedRanksTest",
        "friedmanAlignedRanksPost",
        "postHocTest",
        "multipleComparisonTest",
    ),
    in_r="An R without long double, as on Macs with Apple's processors, rounds the means of rows "
    "in another way, so that other aligned ranks tie.",
    here="By default we round as R does on x86-64, and long_double=False gives the other. With "
    "r_compat=False, rounding decides no tie.",
    fields=("", "statistic", "p.value", "raw.pval", "corrected.pval"),
)
