"""The fields of R's fit that have a row for each value. Our fit has one for each cell."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import warn
from scmamp._designs.forms import WEIGHTS
from scmamp._designs.formulas import term_name
from scmamp._kernels.least_squares import REDUNDANT, reflect
from scmamp.rstats._anova._model import MOST_ENTRIES, Model


def model_frame(model: Model) -> pd.DataFrame:
    """The response and the variables as the formula computes them, in the complete rows."""
    columns: dict[str, Any] = {model.response_name: model.response}
    for name, variable in model.mentioned.items():
        factor = variable.factor[model.complete]
        is_factor = variable.contrasts is not None
        columns[term_name(name)] = (
            factor.categorical().set_ordered(variable.contrasts == "contr.poly")
            if is_factor
            else factor.levels.to_numpy()[factor.codes]
        )
    if WEIGHTS in model.columns:
        columns[WEIGHTS] = model.weights
    return pd.DataFrame(columns, model.rows[model.complete])


def decomposition(
    model: Model, coefficients: "pd.Series[float]"
) -> tuple[dict[str, Any], "pd.Series[float]"] | tuple[None, None]:
    """R's ``qr`` and ``effects``, for the fit that has these `coefficients`."""
    if model.size * len(coefficients) > MOST_ENTRIES:
        warn(f"qr and effects are None, since they would take more than {MOST_ENTRIES:,} entries.")
        return None, None
    counted = model.weights > 0
    pivot = np.argsort(coefficients.isna().to_numpy(), kind="stable")
    rank, names = int(coefficients.count()), coefficients.index[pivot]
    design = model.matrix(model.design)[:, pivot][model.cell_of[counted]]
    both = np.column_stack([design, model.response[counted]])
    compact, scales = reflect(both * np.sqrt(model.weights[counted, None]), rank)
    qr = {
        "qr": pd.DataFrame(compact[:, :-1], model.rows[model.complete][counted], names),
        "qraux": scales[:-1],
        "pivot": pivot + 1,
        "tol": REDUNDANT,
        "rank": rank,
    }
    return qr, pd.Series(compact[:, -1], [*names[:rank], *[""] * (model.size - rank)])
