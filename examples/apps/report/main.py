from decimal import Decimal
from typing import Any

from wcdcos import Context, function


@function
async def compose(
    ctx: Context, spent: dict[str, Decimal], before: dict[str, Decimal], shops: list[dict[str, Any]]
) -> str:
    """Put a month's totals into words."""
    lines = [
        f"Spent {amount} {currency} ({amount - before.get(currency, 0):+} on the month before)."
        for currency, amount in spent.items()
    ]
    lines += [f"- {it['shop']}: {it['spent']} {it['currency']}" for it in shops]
    return "\n".join(lines) or "Nothing was spent."
