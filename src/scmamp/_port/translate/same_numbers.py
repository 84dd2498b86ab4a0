"""The further arguments with which one of our functions gives the numbers of the R that ran."""

import ast
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from scmamp._port.trace.calls import Captured
from scmamp._port.translate.code import literal
from scmamp.bridge._mirrors import Mirror
from scmamp.bridge._versions import options_for


def options_like_r(
    mirror: Mirror, made: Sequence[Captured], given: Mapping[str, Any]
) -> dict[str, Any]:
    """For R's version and random numbers. `made` are R's runs of the call, `given` its trees."""
    settings = {name: _constant(tree) for name, tree in given.items()}
    options = dict(options_for(mirror.function, settings))
    takes_seed = "seed" in inspect.signature(mirror.function).parameters
    if takes_seed and (".bayes." in mirror.function.__module__ or any(call.drew for call in made)):
        seeds = {call.seed for call in made}
        # R seeds from the clock, so one call in a loop can have had several seeds.
        is_known = "seed" in given or (len(seeds) == 1 and None not in seeds)
        options["seed"] = seeds.pop() if is_known and seeds else 1
        if is_known:
            options |= mirror.with_r_stream(settings | {"seed": options["seed"]})
    return {name: value for name, value in options.items() if name not in given}


def _constant(tree: Any) -> Any:
    try:
        return ast.literal_eval(literal(tree))
    except ValueError:
        return tree
