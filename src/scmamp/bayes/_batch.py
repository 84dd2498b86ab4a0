"""A Bayesian test run for many pairs, with the warnings of each kept apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from scmamp._alerts import collecting, warn
from scmamp._core.progress import progress_bar
from scmamp.bayes._diagnostics import worst
from scmamp.bayes._dirichlet import sharing_variates
from scmamp.bayes._folds import NoPosteriorError
from scmamp.bayes._results import PairResult
from scmamp.bayes.samplers._ahead import working_ahead

_Posterior = TypeVar("_Posterior", bound=PairResult)


@dataclass
class Batch:
    """For each category of warning, the message of every comparison that gave one, by its title."""

    alerts: dict[type[Warning], dict[str, str]] = field(default_factory=dict)

    def run(
        self,
        tests: Sequence[tuple[str, Callable[[], _Posterior]]],
        read: Callable[[_Posterior | None], dict[str, Any]],
        *,
        has_chains: bool,
        progress: bool | None = None,
    ) -> list[dict[str, Any]]:
        """For each test, given with its title, what `read` makes of it and its ``warnings``.

        Tests that sample by Markov chains are spread over the processor's cores.
        """
        rows = []
        with (
            sharing_variates(),
            working_ahead([test for _, test in tests] if has_chains else []) as prepare,
            progress_bar("Comparing pairs", len(tests), progress) as bar,
        ):
            for position, (title, test) in enumerate(tests):
                prepare(position)
                found, alerts = self.attempt(title, test)
                rows.append(read(found) | {"warnings": alerts})
                bar.update()
        return rows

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
        figures["mc_error"] = found["mc_error"].to_numpy().max()
    if "diagnostics" in found:
        figures["r_hat"], figures["ess"] = worst(found["diagnostics"])
    return figures
