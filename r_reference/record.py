"""Record R's output for the cases: ``python -m r_reference.record [AREA ...]``.

A case keeps its record unless R and its packages are there in the versions that the case is for.
Each record is one line of ``records/AREA.jsonl``, with the versions that made it and a digest of
the call and its inputs.
"""

import argparse
import functools
import hashlib
import json
from pathlib import Path

from r_reference.cases import Case, areas, cases_of
from scmamp._core.files import write_whole
from scmamp.bridge._session import Outcome, evaluate, version
from scmamp.bridge._values import RCode, RValue
from scmamp.bridge._versions import is_version

RECORDS = Path(__file__).with_name("records")


def digest(case: Case) -> str:
    """Changes whenever the call that R is asked to make changes."""
    call = case.r_call()
    values = {k: v.source if isinstance(v, RCode) else v.to_json() for k, v in call.values.items()}
    return hashlib.sha256(json.dumps([call.source, values]).encode()).hexdigest()[:16]


def run_in_r(case: Case) -> Outcome:
    call = case.r_call()
    return evaluate(call.source, call.values)


@functools.cache
def stored(area: str) -> dict[str, dict]:
    path = RECORDS / f"{area}.jsonl"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {record["case"]: record for record in map(json.loads, lines)}


def replay(area: str, case: Case) -> Outcome:
    """R's recorded outcome, if it was recorded for this very call."""
    record = stored(area).get(case.name)
    if record is None or record["digest"] != digest(case):
        raise LookupError(f"{case.name} has no current record: python -m r_reference.record {area}")
    return Outcome(RValue.from_json(record["value"]), record.get("error"))


def record(case: Case) -> dict:
    outcome = run_in_r(case)
    versions = {"R": version("base")} | {package: version(package) for package in case.packages}
    entry = {"case": case.name, "digest": digest(case), "versions": versions}
    error = {} if outcome.error is None else {"error": outcome.error}
    return entry | error | {"value": outcome.value.to_json()}


def record_area(area: str, only_new: bool) -> None:
    entries, made, missing = [], 0, set()
    for case in cases_of(area):
        entry = stored(area).get(case.name)
        absent = {package for package in case.packages if version(package) is None}
        absent |= {
            f"{'R' if package == 'base' else package} {wanted}"
            for package, wanted in case.versions.items()
            if package not in absent and not is_version(package, wanted)
        }
        missing |= absent
        if not absent and not (only_new and entry and entry["digest"] == digest(case)):
            entry, made = record(case), made + 1
        if entry:
            entries.append(json.dumps(entry, separators=(",", ":"), allow_nan=False) + "\n")
    write_whole(RECORDS / f"{area}.jsonl", "".join(entries))
    lacking = f" (R lacks {', '.join(sorted(missing))})" if missing else ""
    print(f"{area}: {made} recorded, {len(entries) - made} kept{lacking}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Record R's output for the cross-check cases.")
    parser.add_argument("area", nargs="*", help=f"any of {', '.join(areas())}; all by default")
    parser.add_argument("--new", action="store_true", help="only cases without a current record")
    options = parser.parse_args()
    if version("base") is None:
        parser.exit(1, "Recording needs R and rpy2: see docs/parity.md.\n")
    for area in options.area or areas():
        record_area(area, options.new)


if __name__ == "__main__":
    main()
