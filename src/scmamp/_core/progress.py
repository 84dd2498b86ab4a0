"""Progress bars."""

from typing import Any

from scmamp._core.arguments import as_flag

#: Unless a bar was asked for, work that ends within this time shows none.
_QUIET_SECONDS = 1.0


def as_progress(progress: object) -> bool | None:
    """Whether to show a progress bar. None shows it on a terminal only."""
    return None if progress is None else as_flag(progress, "progress")


def progress_bar(task: str, total: int | None, progress: bool | None) -> Any:
    """A bar on standard error that clears itself. Without a total it only names the task."""
    from tqdm import tqdm

    hidden = None if progress is None else not progress
    layout = None if total else "{desc}"
    delay = _QUIET_SECONDS if total and progress is None else 0
    return tqdm(desc=task, total=total, disable=hidden, leave=False, bar_format=layout, delay=delay)
