"""Numbers as people read them. Only the wording rounds; an answer's rows never do."""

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
        return f"{sign}{_won(round(size))}"
    if unit in CURRENCY_SIGNS:
        whole = unit in ("KRW", "JPY") or size == round(size)
        return f"{sign}{CURRENCY_SIGNS[unit]}{size:,.{0 if whole else 2}f}"
    return f"{sign}{_digits(size, 2)}" + (f" {unit}" if unit else "")


def _digits(size: float, places: int) -> str:
    if 0 < size < 10**-places:
        return f"{size:.2g}"
    return f"{size:,}" if isinstance(size, int) else f"{size:,.{places}f}".rstrip("0").rstrip(".")


def _won(amount: int) -> str:
    if amount < 100_000:
        return f"{amount:,}원"
    parts = []
    for size, name in KOREAN_PLACES:
        count, amount = divmod(amount, size)
        if count:
            parts.append(f"{count:,}{name}")
    return " ".join(parts) + ("원" if parts[-1][-1].isdigit() else " 원")
