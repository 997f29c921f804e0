"""Stored values as JSON can carry them."""

import math
from datetime import date, datetime, time
from decimal import Decimal

from datanexus.answer import Cell


def cell(value: object) -> Cell:
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            return int(value) if value.is_finite() and value == value.to_integral_value() else cell(float(value))
        case datetime():
            return value.isoformat(" ")
        case date() | time():
            return value.isoformat()
        case bytes() | memoryview():
            return value.hex()
    return str(value)
