"""Typed columns as data frames."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_DTYPES: dict[str, Any] = {"whole": "Int64", "text": "string", "truth": "boolean"}


def to_frame(columns: list[tuple[str, str, list[object]]]) -> pd.DataFrame:
    # Imported late, since the command and a call's first answer do without it.
    import numpy as np
    import pandas as pd

    def array(kind: str, values: list[Any]) -> Any:
        if kind == "real":
            return np.array(values, dtype="float64")
        # Only a seed is ever this large.
        is_huge = kind == "whole" and any(value and value >= 2**63 for value in values)
        return pd.array(values, dtype="UInt64" if is_huge else _DTYPES.get(kind, "object"))

    return pd.DataFrame({name: array(kind, values) for name, kind, values in columns}, copy=False)
