"""What the scripts of ``scmamp port`` need of R's rules, where pandas has no short equivalent.

Everything here takes and gives plain values: a vector is a Series, a matrix or data frame is a
DataFrame, and a list is a list or dict. Integer labels stand for no names. None of it needs R.

Examples
--------
>>> from scmamp import rbase as r
>>> r.paste("fold", r.seq(3, 1), collapse=", ")
'fold 3, fold 2, fold 1'
"""

from scmamp.rbase._assigning import put
from scmamp.rbase._figures import Figures
from scmamp.rbase._frozen import Frozen
from scmamp.rbase._numbers import (
    as_numeric,
    col_means,
    mean,
    round,
    row_means,
    sd,
    signif,
    sum,
    var,
)
from scmamp.rbase._pairs import pairwise_table, stars
from scmamp.rbase._random import Random
from scmamp.rbase._reading import in_file_order, list_files, read_csv, read_rds
from scmamp.rbase._tables import (
    aggregate,
    bind_rows,
    by_group,
    cbind,
    data_frame,
    gather,
    layer,
    matrix,
    merge,
    rbind,
    spread,
    within_groups,
)
from scmamp.rbase._text import (
    as_character,
    basename,
    format,
    format_pval,
    grepl,
    gsub,
    make_names,
    paste,
    sprintf,
    strsplit,
)
from scmamp.rbase._values import Fields
from scmamp.rbase._vectors import (
    apply,
    c,
    combn,
    factor,
    ifelse,
    match,
    order,
    rank,
    recycle,
    rep,
    sapply,
    seq,
    sort,
    split,
    table,
    which,
    with_gaps,
)
from scmamp.rbase._writing import Console, cat, show, write_csv, xtable

__all__ = [
    "Console",
    "Fields",
    "Figures",
    "Frozen",
    "Random",
    "aggregate",
    "apply",
    "as_character",
    "as_numeric",
    "basename",
    "bind_rows",
    "by_group",
    "c",
    "cat",
    "cbind",
    "col_means",
    "combn",
    "data_frame",
    "factor",
    "format",
    "format_pval",
    "gather",
    "grepl",
    "gsub",
    "ifelse",
    "in_file_order",
    "layer",
    "list_files",
    "make_names",
    "match",
    "matrix",
    "mean",
    "merge",
    "order",
    "pairwise_table",
    "paste",
    "put",
    "rank",
    "rbind",
    "read_csv",
    "read_rds",
    "recycle",
    "rep",
    "round",
    "row_means",
    "sapply",
    "sd",
    "seq",
    "show",
    "signif",
    "sort",
    "split",
    "spread",
    "sprintf",
    "stars",
    "strsplit",
    "sum",
    "table",
    "var",
    "which",
    "with_gaps",
    "within_groups",
    "write_csv",
    "xtable",
]
