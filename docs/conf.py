"""The manual as a site: ``sphinx-build -W docs build/site``."""

import inspect
import os
import re
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))

import generate  # noqa: E402

import scmamp  # noqa: E402

project = "pyscmamp"
author = copyright = "The pyscmamp authors"
release = scmamp.__version__

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
smartquotes = False  # Quotation marks in docstrings are often those of Python values.
myst_heading_anchors = 3
nb_execution_mode = "force"
os.environ.pop("MPLBACKEND", None)  # The notebook shows its figures inline.
nb_execution_timeout = 300
nb_execution_raise_on_error = True

# In a docstring, `name` links to that function or class if there is one.
default_role = "py:obj"
# The type of an argument is free text, whose words may happen to be the names of several fields.
suppress_warnings = ["ref.python"]
autodoc_typehints = "none"
autodoc_preserve_defaults = True
napoleon_use_ivar = True
napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "pyscmamp"
html_copy_source = False


def write_api_pages(folder):
    """A page for each group of public names, which autodoc fills from the docstrings."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for number, (title, objects) in enumerate(generate.public_objects().items()):
        lines = [title, "=" * len(title), ""]
        if title.startswith("scmamp."):
            lines += [f".. automodule:: {title}", ""]
        for name, item in objects.items():
            if inspect.isclass(item):
                lines += [f".. autoclass:: {name}()", "   :members:", ""]
            else:
                lines += [f".. {'autofunction' if callable(item) else 'autodata'}:: {name}", ""]
        slug = re.sub(r"\W+", "-", title.lower())
        (folder / f"{number:02}-{slug}.rst").write_text("\n".join(lines), encoding="utf-8")


write_api_pages(HERE / "api")
