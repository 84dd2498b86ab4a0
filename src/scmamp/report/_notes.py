"""Warnings kept as notes, so that a report carries them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting() -> Iterator[dict[str, type[Warning]]]:
    """Hold back the block's warnings to users. Once it ends, the dict has each distinct message.

    Other warnings, such as a dependency's deprecations, are no part of a report and pass through.
    """
    notes: dict[str, type[Warning]] = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield notes
    for entry in caught:
        if issubclass(entry.category, UserWarning):
            notes[str(entry.message)] = entry.category
        else:
            warnings.warn_explicit(entry.message, entry.category, entry.filename, entry.lineno)
