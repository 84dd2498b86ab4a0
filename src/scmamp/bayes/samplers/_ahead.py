"""NumPy chains that other processes run ahead of a series of calls, to use every core.

The calls themselves are made here, one after another, so that their warnings and their order stay
as they are. Each is first tried up to the point where it asks for its draws, and that request goes
to a worker. When the call is made for real, the draws are waiting. The seed decides them, so they
are the same in any process.
"""

import contextlib
import multiprocessing
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any

from scmamp._alerts import collecting
from scmamp.bayes._draws import Sample

Draw = Callable[[], Sample]

#: Starting the workers takes about as long as sampling one pair.
_FEWEST_CALLS = 3


class _EndOfTrial(BaseException):
    """Stops a trial call. `draw` is the sampling that a worker could do for it, if there is any."""

    def __init__(self, draw: Draw | None) -> None:
        self.draw = draw


_in_trial: ContextVar[bool] = ContextVar("in_trial", default=False)
_owed: ContextVar[dict[bytes, Future[Sample]] | None] = ContextVar("owed", default=None)


def offer(draw: Draw | None) -> None:
    """Say what the running call is about to sample. A trial call ends here."""
    if _in_trial.get():
        raise _EndOfTrial(draw)


def take(draw: Draw) -> Sample | None:
    """The result of `draw`, if a worker was asked for it."""
    owed = _owed.get()
    ready = owed.pop(pickle.dumps(draw), None) if owed else None
    return None if ready is None else ready.result()


@contextlib.contextmanager
def working_ahead(calls: Sequence[Callable[[], object]]) -> Iterator[Callable[[int], None]]:
    """Give a function to call with the position of each of `calls`, just before that call is made.

    However the block ends, no worker is left.
    """
    if len(calls) < _FEWEST_CALLS or multiprocessing.current_process().daemon:
        yield lambda position: None
        return
    # Unlike the workers of multiprocessing, loky's do not run the user's script again.
    import loky

    count = min(loky.cpu_count(), len(calls))
    owed: dict[bytes, Future[Sample]] = {}
    tried = len(calls) if count < 2 else 0
    pool: Any = None

    def prepare(position: int) -> None:
        nonlocal tried, pool
        # Finished draws wait in memory, so the workers stay only a little ahead.
        while tried < min(position + 2 * count, len(calls)):
            draw = _trial(calls[tried])
            tried += 1
            if draw is not None:
                pool = pool or loky.ProcessPoolExecutor(count)
                owed[pickle.dumps(draw)] = pool.submit(draw)

    token = _owed.set(owed)
    try:
        yield prepare
    finally:
        _owed.reset(token)
        if pool is not None:
            pool.shutdown(kill_workers=True)


def _trial(call: Callable[[], object]) -> Draw | None:
    """What `call` offers to the workers. Its warnings and errors wait for the real call."""
    token = _in_trial.set(True)
    try:
        with collecting(), contextlib.suppress(ValueError, TypeError):
            call()
    except _EndOfTrial as end:
        return end.draw
    finally:
        _in_trial.reset(token)
    return None
