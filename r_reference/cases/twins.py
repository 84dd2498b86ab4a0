"""Our scmamp functions against independent implementations in base R, PMCMRplus and coin."""

import numpy as np

import scmamp as s
from r_reference.cases import Case
from r_reference.cases._frequentist_inputs import P_VECTORS, SMOOTH, TIED, drawn
from scmamp._kernels.adjust import P_ADJUST_METHODS, p_adjust
from scmamp.bridge._compare import Tolerance
from scmamp.bridge._mirrors._range import ptukey_tolerance, qtukey_tolerance

#: R source that gives `m`, the table as a matrix, and `y`, `g`, its values and their columns.
LONG = "m <- as.matrix(data); rownames(m) <- seq_len(nrow(m)); y <- c(m); g <- factor(c(col(m)))\n"
LOWER = "(function(p) p[lower.tri(p, diag = TRUE)])"
TEST = "(function(test) unname(c(test$statistic, test$p.value)))"
#: Flipping the sign of a problem's scores is swapping them with their negatives within a block.
COIN_MAX_T = """ranks <- t(apply(m, 1, rank)); n <- nrow(m); set.seed(1)
scores <- combn(ncol(m), 2, function(pair) { a <- pair[1]; b <- pair[2]; SCORE })
long <- data.frame(rbind(scores, -scores), side = gl(2, n), block = gl(n, 1, 2 * n))
model <- as.formula(paste(paste(head(names(long), -2), collapse = " + "), "~ side | block"))
test <- coin::independence_test(
  model, data = long, teststat = "maximum", distribution = coin::approximate(nresample = 50000))
as.numeric(coin::pvalue(test, method = "step-down"))"""
UNTIED = {"smooth": SMOOTH, "three": drawn(9, 3, seed=11)}
ANY = UNTIED | {"tied": TIED}


def twin(function, label, package, source, view, tolerance=None, **arguments):
    mirror = {
        "package": package,
        "r_template": LONG + source if "data" in arguments else source,
        "view": lambda result, _: view(result),
        "tolerances": {"": tolerance} if tolerance else {},
    }
    return Case(function, label, arguments, mirror_with=mirror)


def figures(test):
    return [test.statistic, test.p_value]


def pairs(matrix):
    return matrix.to_numpy()[np.triu_indices(len(matrix), 1)]


def rank_omnibus(label, data, r_compat):
    """R's twins correct for ties, so with ties they match only ``r_compat=False``."""
    for function, package, call in [
        (s.friedmanTest, "stats", "friedman.test(m)"),
        (s.friedmanTest, "PMCMRplus", "PMCMRplus::friedmanTest(m)"),
        (s.imanDavenportTest, "PMCMRplus", "PMCMRplus::friedmanTest(m, dist = 'FDist')"),
        # In whole numbers, binary rounding cannot break a tie between two ranges.
        (s.quadeTest, "stats", "quade.test(round(1e12 * m))"),
    ]:
        yield twin(
            function, label, package, f"{TEST}({call})", figures, data=data, r_compat=r_compat
        )


def of_any_table(label, data):
    n, k = data.shape
    df = k * (n - 1)
    rough, limit = ptukey_tolerance(k, df), ptukey_tolerance(k, np.inf)
    hsd = "TukeyHSD(aov(y ~ g))$g"

    def of(function, name, package, source, view, tolerance=None, **options):
        name = f"{name}, {label}"
        return twin(function, name, package, source, view, tolerance, data=data, **options)

    def plus(call, field="p.value"):
        return "PMCMRplus", f"{LOWER}(PMCMRplus::{call}${field})"

    yield of(
        s.anovaTest, "oneway", "stats", f"{TEST}(oneway.test(y ~ g, var.equal = TRUE))", figures
    )
    yield of(s.tukeyPost, "TukeyHSD", "stats", f"unname({hsd}[, 'p adj'])", pairs, rough)
    yield of(s.tukeyPost, "tukeyTest", *plus("tukeyTest(y, g)"), pairs, rough)
    yield of(
        s.tukeyTest, "TukeyHSD", "stats", f"{hsd}[1, 'upr'] - {hsd}[1, 'diff']",
        lambda test: test.statistic, qtukey_tolerance(k, df), r_compat=False,
    )  # fmt: skip
    siegel = "frdAllPairsSiegelTest(m, p.adjust.method = '{}')"
    yield of(s.friedmanPost, "Siegel", *plus(siegel.format("none")), pairs)
    yield of(
        s.postHocTest, "Siegel", *plus(siegel.format("holm")),
        lambda found: pairs(found.corrected_pval), correct="holm",
    )  # fmt: skip
    yield of(
        s.friedmanPost, "Demsar", "PMCMRplus",
        "c(PMCMRplus::frdManyOneDemsarTest(m, p.adjust.method = 'none')$p.value)",
        lambda p: p.to_numpy()[0, 1:], control=1,
    )  # fmt: skip
    yield of(
        s.postHocTable, "Demsar", "PMCMRplus",
        "sort(PMCMRplus::frdManyOneDemsarTest(m, p.adjust.method = 'hommel')$p.value)",
        lambda found: found.table["hommel"].to_numpy(), control=1,
    )  # fmt: skip
    yield of(
        s.nemenyiTest, "statistics", *plus("frdAllPairsNemenyiTest(m)", "statistic"),
        lambda test: np.sqrt(2) * test.pairs["statistic"].to_numpy(),
    )  # fmt: skip
    yield of(
        s.nemenyiTest, "p-values", *plus("frdAllPairsNemenyiTest(m)"),
        lambda test: test.pairs["p_value"].to_numpy(), limit, r_compat=False,
        tie_correction=False,
    )  # fmt: skip
    yield of(
        s.postHocTest, "pairwise.t.test", "stats",
        f"{LOWER}(pairwise.t.test(y, g, paired = TRUE)$p.value)",
        lambda found: pairs(found.corrected_pval), test="t-test", correct="holm",
    )  # fmt: skip
    x, y = data.iloc[:, 0], data.iloc[:, 1]
    paired_t = f"{TEST}(t.test(x, y, paired = TRUE))"
    zero = Tolerance(absolute=1e-14, reason="In the tied table t is 0, up to rounding.")
    yield twin(s.correlatedTtest, label, "stats", paired_t, figures, zero, x=x, y=y, rho=0.0)
    yield twin(
        s.signTest, label, "stats",
        "half <- sum(x == y) %/% 2; counts <- c(sum(x > y), sum(x < y)) + half\n"
        "c(counts[1], binom.test(counts)$p.value, binom.test(counts, alternative = 'g')$p.value)",
        lambda test: [*figures(test), test.p_one_sided], x=x, y=y,
    )  # fmt: skip
    yield twin(
        s.rankSumTest, f"ties, {label}", "stats",
        "wilcox.test(x, y, exact = FALSE, correct = FALSE)$p.value",
        lambda test: test.p_value, x=x, y=y[2:],
    )  # fmt: skip
    yield twin(
        s.cliffsDelta, label, "stats",
        "2 * unname(wilcox.test(x, y, exact = FALSE)$statistic) / length(x) / length(y) - 1",
        lambda size: size.delta, x=x, y=y[2:],
    )  # fmt: skip


def of_untied_table(label, data):
    x, y = data.iloc[:, 0], data.iloc[:, 1]
    dunn = "kwAllPairsDunnTest(c(m - rowMeans(m)), g, p.adjust.method = 'none')"
    source = f"{LOWER}(PMCMRplus::{dunn}$p.value)"
    yield twin(s.friedmanAlignedRanksPost, label, "PMCMRplus", source, pairs, data=data)
    normal = "exact = FALSE, correct = FALSE"
    yield twin(
        s.wilcoxonSignedTest, f"halved, {label}", "stats",
        f"wilcox.test(x, y, paired = TRUE, {normal})$p.value / 2",
        lambda test: test.p_value, x=x, y=y,
    )  # fmt: skip
    yield twin(
        s.wilcoxonSignedTest, f"exact, {label}", "stats",
        f"c({TEST}(wilcox.test(x, y, paired = TRUE)),"
        " wilcox.test(x, y, paired = TRUE, alternative = 'greater')$p.value)",
        lambda test: [test.r_plus, test.p_value, test.p_one_sided], x=x, y=y, r_compat=False,
    )  # fmt: skip
    yield twin(
        s.rankSumTest, label, "stats",
        f"sapply(c('two.sided', 'greater'), USE.NAMES = FALSE, function(side)"
        f" wilcox.test(x, y, alternative = side, {normal})$p.value)",
        lambda test: [test.p_value, test.p_one_sided], x=x, y=y[2:],
    )  # fmt: skip


def in_coin():
    """coin's own permutation tests, on whole numbers so that rounding breaks no tie."""
    data = (10 * drawn(13, 4, seed=13, decimals=1, spread=0.15)).round()
    scores = {
        "friedman": "ranks[, a] - ranks[, b]",
        "wilcoxon": "sign(m[, a] - m[, b]) * rank(abs(m[, a] - m[, b]))",
        "sign": "sign(m[, a] - m[, b])",
        "t-test": "m[, a] - m[, b]",
    }
    sampled = Tolerance(absolute=4 * 0.5 / 50_000**0.5, reason="coin draws 50,000 sign flips.")
    for test, score in scores.items():
        yield twin(
            s.postHocTest, f"max-T, {test}", "coin", COIN_MAX_T.replace("SCORE", score),
            lambda found: pairs(found.corrected_pval), sampled,
            data=data, test=test, correct="westfall-young", seed=1,
        )  # fmt: skip
    for n, distribution in [(45, "exact"), (120, "asymptotic")]:
        x, y = (10 * drawn(n, 2, seed=n, decimals=1, spread=0.02)).round().to_numpy().T
        for ours, theirs in [("pratt", "Pratt"), ("wilcox", "Wilcoxon")]:
            call = f"x ~ y, zero.method = '{theirs}', distribution = '{distribution}'"
            yield twin(
                s.wilcoxonSignedTest, f"{ours}, {distribution}", "coin",
                f"as.numeric(coin::pvalue(coin::wilcoxsign_test({call})))",
                lambda test: test.p_value, x=x, y=y, zero_method=ours, r_compat=False,
            )  # fmt: skip


def all_twins():
    yield from in_coin()
    for label, data in ANY.items():
        yield from rank_omnibus(label, data, r_compat=label in UNTIED)
        yield from of_any_table(label, data)
    for label, data in UNTIED.items():
        yield from of_untied_table(label, data)
    for k in (2, 4, 10):
        source = "qtukey(1 - alpha, k, Inf) / sqrt(2)"
        tolerance = qtukey_tolerance(k, np.inf)
        yield twin(s.nemenyiCriticalValue, k, "stats", source, float, tolerance, k=k, alpha=0.1)
    for method in P_ADJUST_METHODS:
        for label in ("spread", "missing and extreme", "many"):
            p = np.array(P_VECTORS[label])
            source = "p.adjust(p, method)"
            yield twin(p_adjust, f"{method}, {label}", "stats", source, list, p=p, method=method)


CASES = list(all_twins())
