"""The data sets of R's scmamp. They belong to their authors, so they are fetched, not shipped."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Literal, TypeAlias

import pandas as pd

from scmamp._core.arguments import choose
from scmamp._core.files import cache_folder

DataSet: TypeAlias = Literal["data.gh.2008", "data.gh.2010", "data.blum.2015", "data.kcv.example"]

#: The data folder of scmamp 0.3.2.
_ADDRESS = (
    "https://raw.githubusercontent.com/b0rxa/scmamp/3cf4d8b9759769cdf20771afa0efc33a5265c7f9/data/"
)
_SHA256 = {
    "data.gh.2008": "fee8ed830dc7cd489f0cd62ffc41b01d120fc76b9ff67d96761d4c4a6b75712d",
    "data.gh.2010": "79056df0109f34ee0c5fa5b225ec5bd510d2a51d88d4ca0cba68136969f33e74",
    "data.blum.2015": "837bf41373dd441724476a749a989ade8937927ade314281d4700868b0e8c577",
    "data.kcv.example": "83826a7366d0beef3c306983677b70d5ee79a771bfa9d96cbbe1f39247a2796b",
}
_SECONDS_TO_WAIT = 30


def loadData(name: DataSet) -> pd.DataFrame:
    """One of the data sets of R's scmamp, as ``data(name)`` gives it in R.

    It is read from an installed R scmamp if there is one. Otherwise it is downloaded once from
    that package's repository, checked against its checksum, and kept in the cache, which the
    environment variable ``SCMAMP_CACHE_DIR`` can move. The data keep that package's licence (GPL).

    Parameters
    ----------
    name : {"data.gh.2008", "data.gh.2010", "data.blum.2015", "data.kcv.example"}
        The first two hold the accuracies of classifiers, by Garcia and Herrera (2008) and Garcia
        et al. (2010). The third holds 30 runs for each Size and Radius, by Blum, Calvo and Blesa
        (2015). The last holds cross-validation folds. Underscores may stand for the dots.

    Returns
    -------
    DataFrame
        R's factors are categorical columns, with R's levels as text.

    Raises
    ------
    OSError
        If the download fails. The message says where to put the file instead.

    Examples
    --------
    >>> loadData("data.gh.2008").shape  # doctest: +SKIP
    (30, 5)
    """
    import rdata

    r_name = choose(str(name).replace("_", "."), _SHA256, "name")
    file = f"{r_name.replace('.', '_')}.RData"
    path = _installed(file) or _downloaded(file, _SHA256[r_name])
    return _with_plain_types(rdata.read_rda(path, default_encoding="utf-8")[r_name])


def _installed(file: str) -> Path | None:
    """The file in the scmamp that the R of ``R_HOME``, or else of the ``PATH``, would load."""
    home = os.environ.get("R_HOME")
    rscript = shutil.which("Rscript", path=Path(home, "bin") if home else None)
    if rscript is None:
        return None
    # The path goes on a line of its own, under whatever a start-up file prints.
    source = f"writeLines(c('', system.file('data', '{file}', package = 'scmamp')))"
    answer = subprocess.run(
        [rscript, "-e", source], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    path = Path(os.fsdecode(answer.stdout.strip()).rpartition("\n")[2])
    return path if path.name == file and path.is_file() else None


def _downloaded(file: str, sha256: str) -> Path:
    import pooch

    folder = cache_folder() / "data"
    store = pooch.create(folder, _ADDRESS, registry={file: f"sha256:{sha256}"})
    try:
        return Path(store.fetch(file, downloader=pooch.HTTPDownloader(timeout=_SECONDS_TO_WAIT)))
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if isinstance(error, ValueError) else str(error)
        path = folder / file
        present = " The file that is there now has the wrong checksum." if path.is_file() else ""
        raise OSError(
            f"Cannot download {_ADDRESS}{file}. Save that file as {path}, or install scmamp in "
            f"R.{present} The cause: {cause}."
        ) from error


def _with_plain_types(frame: pd.DataFrame) -> pd.DataFrame:
    """The types that pandas itself would choose, in place of rdata's nullable and NumPy ones."""
    integers = [name for name, column in frame.items() if pd.api.types.is_integer_dtype(column)]
    frame = frame.astype(dict.fromkeys(integers, "int64"))
    frame.columns = pd.Index(map(str, frame.columns))
    frame.index = pd.Index(
        [label if isinstance(label, int) else str(label) for label in frame.index.tolist()]
    )
    return frame
