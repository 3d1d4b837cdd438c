"""Whole columns of fractions, as floats with their exact text beside them."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike


def ratio_columns(value: str, exact: str, above: ArrayLike, below: ArrayLike) -> list[pl.Series]:
    """Two columns with these names, from numerators and denominators that fit 64 bits."""
    common = np.gcd(above, below)
    parts = pl.DataFrame(
        {"above": np.asarray(above) // common, "below": np.asarray(below) // common}
    )
    denominator = pl.when(pl.col("below") > 1).then("below")
    text = parts.select(pl.concat_str("above", denominator, separator="/", ignore_nulls=True))
    return [pl.Series(value, np.divide(above, below)), text.to_series().alias(exact)]
