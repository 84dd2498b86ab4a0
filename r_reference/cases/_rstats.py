"""What the modules of cases for `scmamp.rstats` share."""

from dataclasses import replace

from r_reference.cases import Both, Case
from r_reference.cases._designs import label
from scmamp.bridge._mirrors.rstats import DECLARED


def case(test, name, arguments, differs=None, mirror_with=None, **options):
    return Case(test, label(name, **options), arguments | options, differs, mirror_with or {})


def as_r_reads(formula, data):
    return {"formula": Both(formula, formula), "data": data}


def declared(*names):
    return [one for one in DECLARED if one.function.__name__ in names]


def renamed(cases, **names):
    """Standard cases for a function that calls its data otherwise than x and g."""
    for one in cases:
        yield replace(one, arguments={names.get(k, k): v for k, v in one.arguments.items()})
