"""What a verification found, for one call or for many."""

import json
import platform
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy

import scmamp
from scmamp._core.files import write_whole
from scmamp._core.results import to_plain
from scmamp._differences import Difference
from scmamp.bridge import _render
from scmamp.bridge._compare import FieldCheck, Verdict
from scmamp.bridge._findings import Findings
from scmamp.bridge._session import version

#: The version of the JSON records. Their keys are listed in docs/bridge.md.
FORMAT_VERSION = 1
#: A larger value is compared in full, but left out of the record.
_MOST_CELLS = 10_000


class VerificationError(AssertionError):
    """A call does not agree with R, or could not be checked."""


class _Record:
    """What one verification and a log of them can both do."""

    @property
    def _calls(self) -> Sequence["Verification"]:
        raise NotImplementedError

    def assert_agrees(self, *, allow_known: bool = True, allow_unchecked: bool = False) -> None:
        """Raise `VerificationError` on a mismatch, or if there was no call to verify.

        Parameters
        ----------
        allow_known : bool
            Whether a known difference from R passes.
        allow_unchecked : bool
            Whether a call that R could not make passes.
        """
        allowed = {Verdict.AGREES, Verdict.MONTE_CARLO}
        allowed |= {Verdict.KNOWN_DIFFERENCE} if allow_known else set()
        allowed |= {Verdict.NOT_CHECKED} if allow_unchecked else set()
        if not self._calls:
            raise VerificationError("No mirrored function was called, so nothing was verified.")
        if failed := [call for call in self._calls if not call._verdicts <= allowed]:
            raise VerificationError("\n\n".join(map(str, failed)))

    def to_dict(self) -> dict[str, Any]:
        """The record as plain Python values, ready for ``json.dumps``."""
        versions = {
            "pyscmamp": scmamp.__version__,
            "Python": platform.python_version(),
            "NumPy": np.__version__,
            "SciPy": scipy.__version__,
            "pandas": pd.__version__,
        }
        for call in self._calls:
            versions |= call.r_versions
        counts = Counter(call.verdict for call in self._calls)
        return {
            "format_version": FORMAT_VERSION,
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "versions": versions,
            "counts": {verdict.value: counts[verdict] for verdict in Verdict},
            "calls": [_plain_call(call) for call in self._calls],
        }

    def to_markdown(self) -> str:
        """The record as a Markdown document, with R's values beside ours."""
        return _render.markdown(self.to_dict(), self._calls)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the record as Markdown (``.md``) or JSON (``.json``), by the file's suffix."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".md", ".json"):
            raise ValueError(
                f"Cannot save a record as {str(path)!r}: end the name in .md or .json."
            )
        write_whole(path, self.to_markdown() if suffix == ".md" else as_json(self.to_dict()))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Verification(Findings, _Record):
    """One call, made here and in R. It is true unless it is a mismatch or was not checked.

    Attributes
    ----------
    ours, theirs
        Our result, and R's. Of a plot or a sample, `theirs` holds the figures that were compared.
        It is None if R could not make the call.
    fields : tuple of FieldCheck
        For each field its `verdict`, a `detail`, the two values `ours` and `theirs`, and the
        `differences` that explain it.
    r_faults : tuple
        The known faults of R that both results rest on.
    call, r_function, source, data_sha256 : str
        What was called here and in R, from which line, and on which data.
    notes, r_warnings : tuple of str
    r_versions : dict
    """

    @property
    def _calls(self) -> Sequence["Verification"]:
        return [self]

    def __bool__(self) -> bool:
        return self.verdict not in (Verdict.MISMATCH, Verdict.NOT_CHECKED)

    def __repr__(self) -> str:
        return _render.text(self)


class VerificationLog(_Record):
    """The verifications of a block, in the order of its calls.

    Attributes
    ----------
    calls : list of Verification
    """

    def __init__(self, calls: Iterable[Verification] = ()) -> None:
        self.calls = list(calls)

    @property
    def mismatches(self) -> list[Verification]:
        """The calls that differ from R for no known reason."""
        return [call for call in self.calls if call.verdict is Verdict.MISMATCH]

    @property
    def _calls(self) -> Sequence[Verification]:
        return self.calls

    def __repr__(self) -> str:
        return _render.overview(self.calls)


def r_versions(packages: Iterable[str]) -> dict[str, str]:
    """The versions of R, and of those of the packages that it has and that are not part of it."""
    names = {"R": "base"} | {f"R {p}": p for p in packages if p not in ("base", "stats")}
    return {name: found for name, package in names.items() if (found := version(package))}


def as_json(record: dict[str, Any]) -> str:
    return json.dumps(record, indent=1, allow_nan=False) + "\n"


def _plain_call(call: Verification) -> dict[str, Any]:
    return {
        "call": call.call,
        "r_function": call.r_function,
        "source": call.source,
        "data_sha256": call.data_sha256,
        "verdict": call.verdict.value,
        "fields": [_plain_field(check) for check in call.fields],
        "differences": [_plain_difference(d) for d in call.differences],
        "r_faults": [_plain_difference(d) for d in call.r_faults],
        "notes": list(call.notes),
        "r_warnings": list(call.r_warnings),
    }


def _plain_field(check: FieldCheck) -> dict[str, Any]:
    omitted = max(np.size(check.ours), np.size(check.theirs)) > _MOST_CELLS
    return {
        "field": check.field,
        "verdict": check.verdict.value,
        "detail": check.detail,
        "differences": [difference.key for difference in check.differences],
        "checked_against": check.checked_against,
        "ours": None if omitted else _plain_value(check.ours),
        "theirs": None if omitted else _plain_value(check.theirs),
        "values_omitted": bool(omitted),
    }


def _plain_value(value: Any) -> Any:
    return to_plain(list(value) if isinstance(value, pd.api.extensions.ExtensionArray) else value)


def _plain_difference(difference: Difference) -> dict[str, str]:
    return {
        "key": difference.key,
        "kind": difference.kind.name.lower(),
        "in_r": difference.in_r,
        "here": difference.here,
    }
