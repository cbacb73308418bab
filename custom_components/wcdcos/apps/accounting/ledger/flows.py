"""Money that is not what its sign says: transfers between own accounts, and refunds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal

from ..dates import fold
from ..likeness import text_key
from ..matching.names import bank_name
from ..matching.words import BANKING, SERVICES
from .accounts import Account
from .categories import OTHER
from .shops import key_of
from .store import Data

TRANSFER_DAYS = 5
REFUND_DAYS = 365

# Words that banks use only for money between one person's accounts.
_OWN = re.compile(
    r"\b(?:payment\W+(?:received|thank)|(?:pymt|pmt|autopay)\W+thank|thank you for your payment"
    r"|credit ?(?:card|crd)\W+(?:\w+\W+)?(?:\w*pay\w*|pmt|pymt|bill)"
    r"|(?:payment|pmt|pymt) to (?:\w+ ){0,2}(?:card|crd)|(?:internal|own account) transfer"
    r"|(?:to|from) (?:\w+ )?(?:sav|savings?|chk|checking|current account)|top.?up"
    r"|umbuchung|(?:konto)?u(?:e)?bertrag|kreditkarten?\W?(?:abrechnung|ausgleich)|tagesgeld\w*"
    r"|ausgleich kreditkarte|sparkonto|eigen rekening|\w*(?:spaar|betaal)rekening|livret"
    r"|virement interne|traspaso|giroconto|oma tilisiirto|mezi (?:\w+ )?ucty|\w*opsparing"
    r"|sparekonto|(?:eget|egen) konto|entre (?:\w+ )?(?:cuentas|contas|comptes)"
    r"|paiement\W+(?:recu\W+)?merci|pago\W+(?:recibido\W+)?gracias"
    r"|pagamento\W+(?:ricevuto\W+)?grazie|pagamento (?:d[ae] )?fatura"
    r"|(?:pago|liquidacion) (?:de )?tarjeta (?:de )?credito|(?:addebito|saldo) carta di credito"
    r"|(?:prelevement|releve) carte|incasso creditcard|vorig saldo)\b"
)
# These are also used for paying others.
_MOVED = re.compile(
    r"\b(?:transfer\w*|xfer|tfr|trf|trsf|e?payment|pymt|pmt|autopay|deposit|withdrawal"
    r"|standing order|\w*u(?:e)?berweisung|dauerauftrag|gutschrift|einzahlung|zahlungseingang"
    r"|ausgleich|vir|virement|overboeking|overschrijving|bonifico|przelew|overforing"
    r"|overf[oø]rsel|overføring|tilisiirto|prevod|pagamento recebido)\b"
)
_AT_A_TILL = re.compile(
    r"\w\s?\*|\b(?:pos|purchase|checkcard|contactless|kartenzahlung|betaalautomaat|achat|compra)\b"
)
_REFUND = re.compile(
    r"\b(?:refund\w*|return|returned|reversal|chargeback|\w*erstattung|retoure|ruckzahlung|storno"
    r"|rembours\w*|avoir|terugbetaling|restitutie|reembolso|devolucion|rimborso|zwrot)\b"
)
_TAX = re.compile(r"\b(?:tax\w*|irs|hmrc|\w*steuer\w*|finanzamt|impots?|dgfip|belasting\w*)\b")
_INCOME = re.compile(
    r"\b(?:payroll|salary|wages|paycheck|direct dep\w*|deposit|dividend\w*|interest|pension|payout"
    r"|gehalt|lohn|bezuge|rente|\w*zinsen|einzahlung|salaris|loon|salaire|nomina|stipendio)\b"
)
_NO_SHOP = BANKING | SERVICES | {"zelle", "venmo", "cash", "check", "wire"}


def transfer_pairs(candidates: Iterable[Data], accounts: Iterable[Account]) -> dict[str, str]:
    """For each side of a transfer, the id of the other. An equal amount alone proves nothing."""
    marks = {account.name: _marks(account) for account in accounts}
    by_amount: dict[Decimal, list[Data]] = defaultdict(list)
    for it in candidates:
        if it["edits"].get("transfer", it["status"] != "matched"):
            for amount in filter(None, {it["amount"], it.get("original_amount")}):
                by_amount[Decimal(amount)].append(it)
    found = []
    for amount, arrivals in by_amount.items():
        if amount <= 0 or -amount not in by_amount:
            continue
        by_day = defaultdict(list)
        for out in by_amount[-amount]:
            by_day[_day(out)].append(out)
        for into in arrivals:
            for shift in range(-TRANSFER_DAYS, TRANSFER_DAYS + 1):
                for out in by_day.get(_day(into) + shift, ()):
                    if _same_money(out, into) and (weight := _evidence(out, into, marks)):
                        found.append((-weight, abs(shift), out["id"], into["id"]))
    pairs: dict[str, str] = {}
    for _, _, one, other in sorted(found):
        if one not in pairs and other not in pairs:
            pairs |= {one: other, other: one}
    return pairs


def _day(transaction: Data) -> int:
    return date.fromisoformat(transaction["date"]).toordinal()


def _text(transaction: Data) -> str:
    return fold(
        " ".join(transaction.get(it) or "" for it in ("counterparty", "description", "memo"))
    )


def _same_money(out: Data, into: Data) -> bool:
    def sums(it: Data) -> list[tuple[str, str | None]]:
        abroad = it.get("original_amount") or ""
        return [
            (it["size"], it["currency"]),
            (abroad.removeprefix("-"), it.get("original_currency")),
        ]

    return out["account"] != into["account"] and any(
        size and size == other_size and (not unit or not other_unit or unit == other_unit)
        for size, unit in sums(out)
        for other_size, other_unit in sums(into)
    )


def _marks(account: Account) -> re.Pattern[str] | None:
    """How another account's statement would name this one: by the end of its number."""
    numbers = [*account.numbers, *account.names]
    ends = {found[1] for it in numbers if (found := re.search(r"(\d{4})\D*$", it))}
    return re.compile(rf"(?:{'|'.join(sorted(ends))})(?!\d)") if ends else None


def _evidence(out: Data, into: Data, marks: Mapping[str, re.Pattern[str] | None]) -> int:
    """How surely the two are one transfer, or 0."""

    def weight(side: Data, other: Data) -> int:
        text, mark = _text(side), marks.get(other["account"])
        moved = bool(_MOVED.search(text))
        if side["edits"].get("transfer") or _OWN.search(text):
            return 3
        named = len(name := text_key(other["account"])) > 3 and name in text_key(text)
        if moved and (named or (mark and mark.search(text))):
            return 3
        earned = side is into and _INCOME.search(
            text.replace("deposit", "").replace("einzahlung", "")
        )
        bought = side["guess"] not in (OTHER, "cash") or _AT_A_TILL.search(text)
        if bought or earned or _REFUND.search(text):
            return -3
        return int(moved)

    weights = weight(out, into), weight(into, out)
    if min(weights) < 0 or not any(weights):
        return 0
    if sum(weights) > 3:
        return sum(weights)
    if max(weights) == 3:
        # Money that left for savings elsewhere, and an unrelated payment in, would look the same.
        return 3 * (weights[1] == 3 or not _names(into) or _one_party(out, into))
    return int(_one_party(out, into) or (all(weights) and not (_names(out) or _names(into))))


def _one_party(out: Data, into: Data) -> bool:
    """Whether both name the same person. A surname or a payment service in common is too little."""
    one, other = _names(out), _names(into)
    return len(one & other) > 1 or bool(one and one == other)


def _names(transaction: Data) -> set[str]:
    return set(bank_name(_MOVED.sub(" ", _text(transaction))).telling)


def is_refund(arrival: Data, purchases: Sequence[tuple[str, Decimal]]) -> bool:
    """Whether money in gives back a purchase. `purchases` are what its shop got, by day."""
    text = _text(arrival)
    if arrival["status"] == "matched":
        return True
    if _TAX.search(text):
        return False
    if _REFUND.search(text):
        return True
    if _INCOME.search(text) or _OWN.search(text) or _NO_SHOP.issuperset(key_of(arrival["shop"])):
        return False
    since = (date.fromisoformat(arrival["date"]) - timedelta(REFUND_DAYS)).isoformat()
    paid = [amount for day, amount in purchases if since <= day <= arrival["date"]]
    return Decimal(arrival["amount"]) <= max(paid, default=0)
