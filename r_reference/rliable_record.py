"""Record rliable's interquartile means of our own runs: ``python r_reference/rliable_record.py``.

It needs only NumPy and rliable, whose own requirements are best kept in an environment apart.
"""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
from rliable import library, metrics

RECORD = Path(__file__).with_name("records") / "rliable.json"
SAMPLES = 20_000


def main() -> None:
    random = np.random.RandomState(1)
    # rliable takes runs by problems.
    scores = {
        "steady": (random.rand(5) + 0.1 * random.rand(7, 5)).round(3),
        "erratic": (random.rand(5) + random.rand(7, 5) ** 4).round(3),
        "tied": random.randint(0, 4, size=(7, 5)).astype(float),
    }
    points, limits = library.get_interval_estimates(
        scores, lambda runs: np.array([metrics.aggregate_iqm(runs)]), reps=SAMPLES
    )
    record = {
        "version": version("rliable"),
        "samples": SAMPLES,
        "runs": {name: runs.tolist() for name, runs in scores.items()},
        "results": {name: [points[name].item(), *limits[name].ravel().tolist()] for name in scores},
    }
    RECORD.write_text(json.dumps(record) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
