"""Seeing the calls of functions, under whichever name and in whichever thread they are made.

A watched function keeps its identity and gets other code for the time being. Unlike a profile
hook, that costs the rest of the program nothing, and leaves profilers and debuggers alone.
"""

import functools
import inspect
import types
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

#: Takes the watched function, a copy of it as it was, and the call's arguments.
Watcher = Callable[[Any, Any, tuple[Any, ...], dict[str, Any]], Any]


@contextmanager
def watching(functions: Iterable[Callable[..., Any]], watcher: Watcher) -> Iterator[None]:
    """Inside the block, `watcher` makes every call of `functions`."""
    with ExitStack() as stack:
        for function in functions:
            stack.enter_context(_diverted(function, watcher))
        yield


def _stand_in(*args: Any, _divert: Any, **kwargs: Any) -> Any:
    return _divert(args, kwargs)


@contextmanager
def _diverted(function: Any, watcher: Watcher) -> Iterator[None]:
    code, defaults = function.__code__, function.__kwdefaults__
    is_watched = "__signature__" in vars(function)
    original = types.FunctionType(code, function.__globals__, None, function.__defaults__)
    original.__kwdefaults__ = defaults
    divert = functools.partial(watcher, function, original)
    # In this order, the function works between any two lines.
    function.__signature__ = inspect.signature(function)
    function.__kwdefaults__ = {**(defaults or {}), "_divert": divert}
    function.__code__ = _stand_in.__code__
    try:
        yield
    finally:
        function.__code__ = code
        function.__kwdefaults__ = defaults
        if not is_watched:
            del function.__signature__
