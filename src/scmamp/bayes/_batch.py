"""A Bayesian test run for many pairs, with the warnings of each kept apart."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from scmamp._alerts import collecting, warn
from scmamp.bayes._diagnostics import worst
from scmamp.bayes._folds import NoPosteriorError
from scmamp.bayes._results import PairResult

_Posterior = TypeVar("_Posterior", bound=PairResult)


@dataclass
class Batch:
    """For each category of warning, the message of every comparison that gave one, by its title."""

    alerts: dict[type[Warning], dict[str, str]] = field(default_factory=dict)

    def attempt(self, title: str, test: Callable[[], _Posterior]) -> tuple[_Posterior | None, str]:
        """The posterior, or None if the pair has none, and the test's warnings as one text."""
        found = None
        with collecting() as notes:
            try:
                found = test()
            except NoPosteriorError as error:
                warn(str(error))
            except ValueError as error:
                raise ValueError(f"{title}: {error}") from None
        for message, category in notes.items():
            self.alerts.setdefault(category, {}).setdefault(title, message)
        return found, " ".join(notes)


def sampling_figures(found: PairResult) -> dict[str, Any]:
    """How the draws were made and how far to trust them, as far as the test reports that."""
    figures = {name: found[name] for name in ("divergences", "engine", "seed") if name in found}
    if "mc_error" in found:
        figures["mc_error"] = found["mc_error"].max()
    if "diagnostics" in found:
        figures["r_hat"], figures["ess"] = worst(found["diagnostics"])
    return figures
