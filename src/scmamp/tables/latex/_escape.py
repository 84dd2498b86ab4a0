"""The former home of `escape_latex`."""

from scmamp._core.latex_escape import escape_latex as escape_latex
