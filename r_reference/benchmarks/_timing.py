"""Calls timed in turns, so that a slow spell of the machine hits all sides alike."""

import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

#: In a turn, a side repeats its call for this many seconds. Its best time counts.
TURN = 0.1
#: A side gets this many turns, or fewer once it has taken so many seconds.
_TURNS, _PATIENCE = 3, 5


@dataclass(frozen=True)
class Timed:
    """A result with a time of its own, for a call that must not be timed whole."""

    result: Any
    seconds: float


class Side:
    """A call with its result and best time. Making one takes its first turn."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self._call, self.spent, self.seconds = call, 0.0, float("inf")
        self.take_turn()

    def take_turn(self) -> None:
        began = end = time.perf_counter()
        while end - began < TURN:
            start = time.perf_counter()
            result = self._call()
            end = time.perf_counter()
            timed = result if isinstance(result, Timed) else Timed(result, end - start)
            self.result, self.seconds = timed.result, min(self.seconds, timed.seconds)
        self.spent += end - began


def take_turns(sides: Iterable[Side]) -> None:
    for side in [*sides] * (_TURNS - 1):
        if side.spent < _PATIENCE:
            side.take_turn()


def peak_bytes(call: Callable[[], Any]) -> int:
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
