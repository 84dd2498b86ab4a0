"""Results that in R are lists whose names come from the data, or are no identifiers."""

from collections.abc import Iterator
from typing import Any

from scmamp._alerts import listing
from scmamp._core.results import Result, to_plain


class Parts(Result):
    """A result that is indexed by the names of R's list, rather than by those of its fields."""

    def keys(self) -> list[str]:
        """The names in R's list."""
        return list(self._parts())

    def __getitem__(self, key: str | int) -> Any:
        """A part by its name, or by 0-based position as in rpy2."""
        parts = self._parts()
        if isinstance(key, str) and key not in parts:
            raise KeyError(f"{key!r} is not in this result, which has {listing(parts, 30)}.")
        return parts[key] if isinstance(key, str) else list(parts.values())[key]

    def __contains__(self, key: object) -> bool:
        return key in self._parts()

    def __iter__(self) -> Iterator[Any]:
        return iter(self._parts().values())

    def __len__(self) -> int:
        return len(self._parts())

    def to_dict(self) -> dict[str, Any]:
        """The parts as plain Python values, ready for ``json.dumps``."""
        return {name: to_plain(part) for name, part in self._parts().items()}

    def _parts(self) -> dict[str, Any]:
        raise NotImplementedError

    def _r_fields(self) -> dict[str, Any]:
        return self._parts()
