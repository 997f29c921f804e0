"""Numbers as people read them. Only the wording rounds; an answer's rows never do."""

from decimal import Decimal

from datanexus.messages import Language

CURRENCY_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "KRW": "₩"}
KOREAN_PLACES = ((10**12, "조"), (10**8, "억"), (10**4, "만"), (1, ""))


def spell(value: float | None, unit: str | None, language: Language) -> str:
    if value is None:
        return "—"
    sign, size = "-" if value < 0 else "", abs(value)
    if unit == "%":
        return f"{sign}{_digits(size * 100, 1)}%"
    if unit == "KRW" and language == "ko":
        return f"{sign}{_won(size)}"
    if unit in CURRENCY_SIGNS:
        whole = unit in ("KRW", "JPY") or size == round(size)
        return f"{sign}{CURRENCY_SIGNS[unit]}{_fixed(size, 0 if whole else 2)}"
    return f"{sign}{_digits(size, 2)}" + (f" {unit}" if unit else "")


def _digits(size: float, places: int) -> str:
    return f"{size:,}" if isinstance(size, int) else _fixed(size, places).rstrip("0").rstrip(".")


def _fixed(size: float, places: int) -> str:
    """What is too small for that many places keeps two digits, so that it does not pass for zero."""
    return f"{Decimal(f'{size:.2g}'):f}" if 0 < size < 10**-places else f"{size:,.{places}f}"


def _won(exact: float) -> str:
    if (amount := round(exact)) < 100_000:
        return f"{_fixed(exact, 0)}원"
    parts = []
    for size, name in KOREAN_PLACES:
        count, amount = divmod(amount, size)
        if count:
            parts.append(f"{count:,}{name}")
    return " ".join(parts) + ("원" if parts[-1][-1].isdigit() else " 원")
