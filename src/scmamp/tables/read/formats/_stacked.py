"""Headers of two rows or more, as pandas and spreadsheets write them."""

from scmamp.tables.read._names import names_spread, words

_MEANS = (("mean",), ("avg",), ("average",), ("ave",), ("median",))


def filled_rightwards(cells: list[str]) -> list[str]:
    """A row in which a name also stands in the empty cells that it spans."""
    filled: list[str] = []
    for cell in cells:
        filled.append(cell or "".join(filled[-1:]))
    return filled


def joined_names(levels: list[list[str]]) -> tuple[list[str], tuple[int, ...], str | None]:
    """One name for each column, the columns that only accompany a mean, and any common title.

    A level that says the same of all columns is their title, such as the metric. Of a level of
    statistics, the means stand for the algorithms.
    """
    stacks = enumerate(zip(*levels, strict=True))
    spanned = [j for j, parts in stacks if all(parts) and len(set(parts)) > 1]
    levels, aside, title = [list(level) for level in levels], [], None
    for level in levels:
        found = {level[j] for j in spanned}
        mean = next((name for kind in _MEANS for name in found if words(name) == kind), None)
        if mean and (len(found) == 1 or any(map(names_spread, found))):
            aside += [j for j in spanned if level[j] != mean]
            dropped = mean
        elif len(found) == 1 and len(spanned) > 1:
            title = dropped = found.pop()
        else:
            continue
        level[:] = ["" if name == dropped else name for name in level]
    names = [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]
    return names, tuple(aside), title
