"""Column names as R's readers rewrite them."""

import re


def r_name(name: str) -> str:
    """``k-NN`` as ``k.NN``, and ``1R`` as ``X1R``."""
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    return prefix + re.sub(r"[^\w.]", ".", name)
