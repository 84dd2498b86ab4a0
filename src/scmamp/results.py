"""Every type of result, for annotations, ``isinstance`` and ``help``.

A result is frozen. Its fields are attributes, and can also be read as in R (``res["p.value"]``) or
as with rpy2 (``res[2]``). It prints as R's does, pickles, and has ``to_dict()`` for JSON.
"""

from scmamp._core.reports import HTestResult
from scmamp._core.results import HTest, Result
from scmamp.bayes._results import (
    BayesianCorrelatedTtestResult,
    CorrelatedDetails,
    CorrelatedParameters,
    HierarchicalDetails,
    HierarchicalParameters,
    HierarchicalResult,
    PlackettLuceParameters,
    PlackettLuceResult,
    SignedRankParameters,
    SignedRankResult,
)
from scmamp.bridge._compare import FieldCheck
from scmamp.bridge._record import Verification, VerificationLog
from scmamp.frequentist._critical import CriticalDifferenceResult, NemenyiResult
from scmamp.frequentist._effects import CliffsDeltaResult
from scmamp.frequentist._max_t import MaxTResult
from scmamp.frequentist._omnibus import AnovaResult, RankTestResult
from scmamp.frequentist._pairwise import (
    CorrelatedTtestResult,
    PairedResult,
    TwoSampleResult,
    WilcoxonResult,
)
from scmamp.frequentist._post_hoc_test import MaxTPostHocResult, PostHocResult
from scmamp.frequentist._table import PostHocTableResult
from scmamp.pmcmrplus._htests import KSampleTestResult, MedianTestResult
from scmamp.pmcmrplus._osrt import OSRT
from scmamp.pmcmrplus._result import PMCMR, Summary
from scmamp.pmcmrplus.old._result import OldPMCMR
from scmamp.report._result import Comparison
from scmamp.report.analysis._bayes import BayesianComparison
from scmamp.report.analysis._settings import Settings
from scmamp.report.analysis._tests import AnyPairResult
from scmamp.rstats._anova._results import (
    AnovaTable,
    Aov,
    AovList,
    AovListSummary,
    AovStratum,
    AovSummary,
    TukeyHSDResult,
)
from scmamp.rstats._critical_differences import CriticalDifferences
from scmamp.rstats._kolmogorov import KSTestResult
from scmamp.rstats._pairwise import PairwiseHTest
from scmamp.rstats._variances import LeveneResult
from scmamp.tables.runs._result import RunsTable

__all__ = [
    "OSRT",
    "PMCMR",
    "AnovaResult",
    "AnovaTable",
    "AnyPairResult",
    "Aov",
    "AovList",
    "AovListSummary",
    "AovStratum",
    "AovSummary",
    "BayesianComparison",
    "BayesianCorrelatedTtestResult",
    "CliffsDeltaResult",
    "Comparison",
    "CorrelatedDetails",
    "CorrelatedParameters",
    "CorrelatedTtestResult",
    "CriticalDifferenceResult",
    "CriticalDifferences",
    "FieldCheck",
    "HTest",
    "HTestResult",
    "HierarchicalDetails",
    "HierarchicalParameters",
    "HierarchicalResult",
    "KSTestResult",
    "KSampleTestResult",
    "LeveneResult",
    "MaxTPostHocResult",
    "MaxTResult",
    "MedianTestResult",
    "NemenyiResult",
    "OldPMCMR",
    "PairedResult",
    "PairwiseHTest",
    "PlackettLuceParameters",
    "PlackettLuceResult",
    "PostHocResult",
    "PostHocTableResult",
    "RankTestResult",
    "Result",
    "RunsTable",
    "Settings",
    "SignedRankParameters",
    "SignedRankResult",
    "Summary",
    "TukeyHSDResult",
    "TwoSampleResult",
    "Verification",
    "VerificationLog",
    "WilcoxonResult",
]
