"""Differences in reading, filtering, summarising and typesetting tables."""

from scmamp._differences import Difference, Kind

_READERS = ("readComparisonFile", "readComparisonDir", "readExperimentFile", "readExperimentDir")

NAMES_KEPT = Difference(
    "column-names-kept",
    Kind.ACCIDENT,
    (*_READERS, "summarizeData"),
    in_r="The readers rewrite headers, so that k-NN becomes k.NN. A lone descriptor or algorithm "
    "column can lose its name, and a lone grouping column is called groups.",
    here="Columns keep their names. The readers rewrite them as R does with check_names=True.",
    fields=("names",),
)
READER_FAILS = Difference(
    "reader-fails",
    Kind.FAILS,
    _READERS,
    in_r="The readers of one file fail on col.names, and no reader finds a column by a name that "
    "it has rewritten. The experiment readers fail on fewer than two descriptor columns, and on a "
    "missing descriptor.",
    here="These files are read.",
    fields=(),
)
READER_GARBLES = Difference(
    "reader-two-columns",
    Kind.ACCIDENT,
    ("readComparisonFile", "readComparisonDir"),
    in_r="A file of just one descriptor and one algorithm is garbled.",
    here="It is read like any other.",
)
FORMAT_FOUND = Difference(
    "file-format-found",
    Kind.FAILS,
    _READERS,
    in_r="Unless told otherwise, a file is taken for plain CSV with its header on the first line. "
    "Numbers such as 0,5 or 91%, and gaps such as n/a, turn a column into text.",
    here="The format is found from the file, as in readTable.",
)
STRAY_FILES = Difference(
    "stray-files",
    Kind.ACCIDENT,
    ("readComparisonDir", "readExperimentDir"),
    in_r="A file that does not match fname.pattern is read all the same, with its name as every "
    "field. The part of a name that the pattern leaves over stays in the fields.",
    here="Such a file is left out, with a warning. A field is just what its group matches.",
)
FILE_ORDER = Difference(
    "file-order",
    Kind.ACCIDENT,
    ("readComparisonDir", "readExperimentDir"),
    in_r="Files are read in the order of the session's locale, so the order of the rows and of "
    "the algorithms depends on the machine.",
    here="They are sorted as Python and R's C locale sort them, capitals first.",
    fields=(),
)
TEXT_RESULTS = Difference(
    "text-results",
    Kind.REFUSED,
    _READERS,
    in_r="One word among an algorithm's results turns them all into text.",
    here="It is an error that names the file, the line and the word.",
)
FILTER_AS_TEXT = Difference(
    "filter-as-text",
    Kind.ACCIDENT,
    ("filterData",),
    in_r="Once any column is text or a factor, numbers are compared as text: v > 10 keeps 100 but "
    "not 20, and arithmetic fails. A column of TRUE and FALSE becomes text or numbers, and so "
    "fails as a condition.",
    here="Numbers are compared as numbers, also in a text column that is compared with a number. "
    "Truth values stay truth values.",
)
FILTER_NAMES = Difference(
    "filter-names",
    Kind.ACCIDENT,
    ("filterData",),
    in_r="A column called i is hidden by a counter, and one called row or condition makes the "
    "call fail. A column k-NN is known only by that name.",
    here="A column may have any name. k-NN is also found as k.NN, as R's readers call it.",
)
IGNORED_REQUEST = Difference(
    "table-request-ignored",
    Kind.REFUSED,
    ("filterData", "summarizeData", "booleanMatrix", "writeTabular"),
    in_r="An unknown column in remove.cols or ignore, an unknown find or caption.position, a rule "
    "outside the table, and mean(A) in a condition, which sees one row at a time, pass unnoticed.",
    here="Each is an error that names the cause.",
)
SUMMARY_GROUPS = Difference(
    "summary-groups",
    Kind.ACCIDENT,
    ("summarizeData",),
    in_r="A function with several results, such as range, gets the wrong group labels. The group "
    "with a missing label is summarised as NaN.",
    here="Each row has its own group's label, and a missing label is a group like any other.",
)
SUMMARY_FAILS = Difference(
    "summary-one-column",
    Kind.FAILS,
    ("summarizeData",),
    in_r="The call fails when just one of several columns is left to summarise, without groups.",
    here="That column is summarised.",
    fields=(),
)
MASK_GAPS = Difference(
    "mask-gaps",
    Kind.ACCIDENT,
    ("booleanMatrix",),
    in_r="A missing value gives NA, and with max or min so does its whole row, column or table.",
    here="A missing value gives False, and the best of the others is found.",
    gaps_only=True,
)
MASK_SHAPE = Difference(
    "mask-shape",
    Kind.FAILS,
    ("booleanMatrix",),
    in_r='find="max" fails with by="mat", and a table with one column comes back transposed.',
    here="The result always has the table's shape.",
)
LATEX_ESCAPED = Difference(
    "latex-escaped",
    Kind.ACCIDENT,
    ("writeTabular",),
    in_r="Nothing is escaped, so a name such as a_b% does not compile. Only the first character "
    "of mark.char is raised.",
    here="Names and text print as they are, unless escape=False. The whole mark is raised.",
    fields=("lines",),
)
LATEX_ROUNDING = Difference(
    "latex-rounding",
    Kind.ACCIDENT,
    ("writeTabular",),
    in_r="Beside a text column, numbers are first rounded to 7 digits: 1234567.89 prints as "
    '1234568.00. format="d" cuts 0.91 to 0, and prints NA above 2^31. format="fg" with digits=0 '
    "cuts small numbers short, and with digits=1 it writes 9.6 as 1e+01.",
    here="Numbers are rounded to the digits that are asked for.",
)
LATEX_LAYOUT = Difference(
    "latex-layout",
    Kind.FAILS,
    ("writeTabular",),
    in_r="NA in a mask stops the output in mid-table. A vector, an empty table, a mask for only "
    "some columns and an unsorted vrule fail. A vector in align is repeated for every column.",
    here="NA in a mask is False, masks are matched by their labels, a vector is one row, and "
    "align may give one entry for each column.",
)
LABELS_AS_NUMBERS = Difference(
    "labels-as-numbers",
    Kind.CONVENTION,
    ("writeTabular",),
    in_r="Labels and text that read as numbers are formatted as numbers: row 1 becomes 1.00.",
    here="Labels and text stay as they are.",
)
LABELS_ROUNDED = Difference(
    "labels-rounded",
    Kind.WRONG,
    ("writeTabular",),
    in_r="A label that reads as a number is rounded like one: problem 1234 becomes 1.23e+03.",
    here="Labels stay as they are.",
)
