"""R's values: ``frozen.json`` for the script, and ``r_values.json`` for recheck."""

import json
from typing import Any

from scmamp._port.translate.drafting import Draft, Step
from scmamp.bridge._compare import Verdict
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import by_r_name

FORMAT_VERSION = 1


def frozen_values(draft: Draft) -> str:
    values = {
        freeze.key: {
            "code": freeze.code,
            "by_inputs": {
                key: _distinct([v.to_json() for v in found]) for key, found in known.items()
            },
        }
        for freeze, known in draft.frozen.items()
    }
    return json.dumps({"format_version": FORMAT_VERSION, "values": values}) + "\n"


def _distinct(values: list[Any]) -> list[Any]:
    """The values for the same inputs differ only if they are random."""
    return values[:1] if all(value == values[0] for value in values) else values


def r_values(draft: Draft) -> str:
    calls = [_recorded(step) for step in draft.steps]
    return json.dumps({"format_version": FORMAT_VERSION, "calls": calls}) + "\n"


def _recorded(step: Step) -> dict[str, Any]:
    """R's value of a call and, unless ours is a mismatch, the value that the port gave."""
    found = step.verification
    ours = None
    if step.ours is not None and found.verdict is not Verdict.MISMATCH:
        ours = encode(step.ours.viewed(), matrix=True).to_json()
    return {
        "r_function": step.call.name,
        "source": step.call.source,
        "is_mirrored": step.call.name in by_r_name(),
        "verdict": found.verdict.value,
        "theirs": None if step.theirs is None else step.theirs.to_json(),
        "ours": ours,
    }
