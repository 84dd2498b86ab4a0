"""The works that a methods paragraph can cite."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Work:
    """An article, or without a volume a paper in proceedings, or without pages a book."""

    key: str
    #: "Surname, I." for each, joined by " and " as in BibTeX.
    authors: str
    year: int
    title: str
    venue: str
    volume: int | None
    pages: str

    @property
    def label(self) -> str:
        """How the text cites it."""
        surnames = [author.partition(",")[0] for author in self.authors.split(" and ")]
        shown = " and ".join(surnames) if len(surnames) < 3 else f"{surnames[0]} et al."
        return f"{shown}, {self.year}"

    def __str__(self) -> str:
        authors = self.authors.replace(" and ", ", ", max(0, self.authors.count(" and ") - 1))
        if not self.pages:
            return f"{authors} ({self.year}). {self.title}. {self.venue}."
        place = f"{self.venue} {self.volume}" if self.volume else f"In {self.venue}"
        pages = self.pages.replace("-", "\N{EN DASH}")
        return f"{authors} ({self.year}). {self.title}. {place}, {pages}."


_JASA = "Journal of the American Statistical Association"
_JMLR = "Journal of Machine Learning Research"

# fmt: off
WORKS = {work.key: work for work in (
    Work("agarwal2021",
         "Agarwal, R. and Schwarzer, M. and Castro, P. S. and Courville, A. and Bellemare, M. G.",
         2021, "Deep reinforcement learning at the edge of the statistical precipice",
         "Advances in Neural Information Processing Systems", 34, "29304-29320"),
    Work("benavoli2014",
         "Benavoli, A. and Corani, G. and Mangili, F. and Zaffalon, M. and Ruggeri, F.", 2014,
         "A Bayesian Wilcoxon signed-rank test based on the Dirichlet process",
         "Proceedings of the 31st International Conference on Machine Learning", None, "1026-1034"),
    Work("benjamini1995", "Benjamini, Y. and Hochberg, Y.", 1995,
         "Controlling the false discovery rate: a practical and powerful approach to multiple "
         "testing", "Journal of the Royal Statistical Society, Series B", 57, "289-300"),
    Work("benjamini2001", "Benjamini, Y. and Yekutieli, D.", 2001,
         "The control of the false discovery rate in multiple testing under dependency",
         "The Annals of Statistics", 29, "1165-1188"),
    Work("bergmann1988", "Bergmann, B. and Hommel, G.", 1988,
         "Improvements of general multiple test procedures for redundant systems of hypotheses",
         "Multiple Hypotheses Testing", None, "100-115"),
    Work("calvo2016", "Calvo, B. and Santafé, G.", 2016,
         "scmamp: Statistical comparison of multiple algorithms in multiple problems",
         "The R Journal", 8, "248-256"),
    Work("cliff1993", "Cliff, N.", 1993,
         "Dominance statistics: ordinal analyses to answer ordinal questions",
         "Psychological Bulletin", 114, "494-509"),
    Work("corani2015", "Corani, G. and Benavoli, A.", 2015,
         "A Bayesian approach for comparing cross-validated algorithms on multiple data sets",
         "Machine Learning", 100, "285-304"),
    Work("corani2017",
         "Corani, G. and Benavoli, A. and Demšar, J. and Mangili, F. and Zaffalon, M.", 2017,
         "Statistical comparison of classifiers through Bayesian hierarchical modelling",
         "Machine Learning", 106, "1817-1837"),
    Work("demsar2006", "Demšar, J.", 2006,
         "Statistical comparisons of classifiers over multiple data sets", _JMLR, 7, "1-30"),
    Work("dixon1946", "Dixon, W. J. and Mood, A. M.", 1946, "The statistical sign test",
         _JASA, 41, "557-566"),
    Work("dunn1961", "Dunn, O. J.", 1961, "Multiple comparisons among means", _JASA, 56, "52-64"),
    Work("finner1993", "Finner, H.", 1993,
         "On a monotonicity problem in step-down multiple test procedures", _JASA, 88, "920-923"),
    Work("friedman1937", "Friedman, M.", 1937,
         "The use of ranks to avoid the assumption of normality implicit in the analysis of "
         "variance", _JASA, 32, "675-701"),
    Work("garcia2010", "García, S. and Fernández, A. and Luengo, J. and Herrera, F.", 2010,
         "Advanced nonparametric tests for multiple comparisons in the design of experiments in "
         "computational intelligence and data mining: experimental analysis of power",
         "Information Sciences", 180, "2044-2064"),
    Work("hochberg1988", "Hochberg, Y.", 1988,
         "A sharper Bonferroni procedure for multiple tests of significance",
         "Biometrika", 75, "800-802"),
    Work("hodges1962", "Hodges, J. L. and Lehmann, E. L.", 1962,
         "Rank methods for combination of independent experiments in analysis of variance",
         "The Annals of Mathematical Statistics", 33, "482-497"),
    Work("holland1987", "Holland, B. S. and Copenhaver, M. D.", 1987,
         "An improved sequentially rejective Bonferroni test procedure",
         "Biometrics", 43, "417-423"),
    Work("holm1979", "Holm, S.", 1979, "A simple sequentially rejective multiple test procedure",
         "Scandinavian Journal of Statistics", 6, "65-70"),
    Work("hommel1988", "Hommel, G.", 1988,
         "A stagewise rejective multiple test procedure based on a modified Bonferroni test",
         "Biometrika", 75, "383-386"),
    Work("iman1980", "Iman, R. L. and Davenport, J. M.", 1980,
         "Approximations of the critical region of the Friedman statistic",
         "Communications in Statistics - Theory and Methods", 9, "571-595"),
    Work("li2008", "Li, J.", 2008, "A two-step rejection procedure for testing multiple hypotheses",
         "Journal of Statistical Planning and Inference", 138, "1521-1527"),
    Work("mogstad2024", "Mogstad, M. and Romano, J. P. and Shaikh, A. M. and Wilhelm, D.", 2024,
         "Inference for ranks with applications to mobility across neighbourhoods and academic "
         "achievement across countries", "The Review of Economic Studies", 91, "476-518"),
    Work("nadeau2003", "Nadeau, C. and Bengio, Y.", 2003, "Inference for the generalization error",
         "Machine Learning", 52, "239-281"),
    Work("pratt1959", "Pratt, J. W.", 1959,
         "Remarks on zeros and ties in the Wilcoxon signed rank procedures", _JASA, 54, "655-667"),
    Work("quade1979", "Quade, D.", 1979,
         "Using weighted rankings in the analysis of complete blocks with additive block effects",
         _JASA, 74, "680-683"),
    Work("rom1990", "Rom, D. M.", 1990,
         "A sequentially rejective test procedure based on a modified Bonferroni inequality",
         "Biometrika", 77, "663-665"),
    Work("romano2005", "Romano, J. P. and Wolf, M.", 2005,
         "Exact and approximate stepdown methods for multiple hypothesis testing",
         _JASA, 100, "94-108"),
    Work("shaffer1986", "Shaffer, J. P.", 1986,
         "Modified sequentially rejective multiple test procedures", _JASA, 81, "826-831"),
    Work("westfall1993", "Westfall, P. H. and Young, S. S.", 1993,
         "Resampling-Based Multiple Testing: Examples and Methods for p-Value Adjustment",
         "Wiley", None, ""),
    Work("wilcoxon1945", "Wilcoxon, F.", 1945, "Individual comparisons by ranking methods",
         "Biometrics Bulletin", 1, "80-83"),
)}
# fmt: on

#: Text, with each citation as a tuple of works.
Prose = list[str | tuple[Work, ...]]


def cite(*keys: str) -> str | tuple[Work, ...]:
    """A citation of these works, which is empty text if there are none."""
    return tuple(WORKS[key] for key in keys) or ""


def cited(prose: Prose) -> list[Work]:
    """The works that `prose` cites, in alphabetical order."""
    works = {work for part in prose if isinstance(part, tuple) for work in part}
    return sorted(works, key=lambda work: work.key)


def plain(prose: Prose) -> str:
    """`prose` with citations by author and year."""
    return "".join(
        part if isinstance(part, str) else f" ({'; '.join(work.label for work in part)})"
        for part in prose
    )


def with_references(prose: Prose) -> str:
    """`prose` as plain text, followed by the works that it cites."""
    return "\n".join([plain(prose), "", *map(str, cited(prose))])
