"""What the words in a statement's cells mean."""

import re
from functools import lru_cache

from ..dates import fold
from .headings import heading_key


def _keys(words: str) -> frozenset[str]:
    return frozenset(map(heading_key, words.split(",")))


_OUT = _keys(
    "d, dr, db, dbit, debit, debet, debito, s, soll, af, out, outflow, outgoing, withdrawal,"
    "expense, ausgang, ausgabe, belastung, cargo, debe, addebito, uscita, purchase, sale, fee,"
    "saída, uscite, gasto, dépense, lastschrift, kartenzahlung, afschrijving, deebet, uttag,"
    "obciążenie, výdaj, terhelés, kiadás, borç, расход, списание, 支出, 出金, 출금"
)
_IN = _keys(
    "c, cr, crdt, credit, kredit, credito, k, h, haben, bij, in, inflow, incoming, deposit, income,"
    "eingang, einnahme, gutschrift, abono, haber, ingreso, accredito, entrata, refund,"
    "entrada, entrate, recette, bijschrijving, kreedit, insättning, uznanie, příjem, jóváírás,"
    "bevétel, alacak, приход, зачисление, 收入, 入金, 입금"
)
_PENDING = _keys(
    "pending, pdng, authorised, authorized, authorisation, authorization, hold, on hold,"
    "processing, in progress, reserved, scheduled, upcoming, vorgemerkt, umsatz vorgemerkt, offen,"
    "ausstehend, in behandeling, gereserveerd, en attente, en cours, pendiente, in sospeso,"
    "pendente, reserverat, reservert, reserveret, blokada, blokace"
)
_VOID = _keys(
    "declined, denied, failed, rejected, reverted, cancelled, canceled, void, voided, expired,"
    "abgelehnt, fehlgeschlagen, geweigerd, geannuleerd, refusé, annulé, rechazado, cancelado,"
    "memo, renvoyé, rückgängig gemacht, abgebrochen, revertido, annullato, rifiutato, cofnięto,"
    "odrzucono, anulowano, annulée, refusée, rejeté, échoué, cancelada, rechazada, fallida,"
    "anulado, recusado, annullata, rifiutata, anulowana, odrzucona, zrušeno, zamítnuto, anulat,"
    "respins, törölve, elutasítva, avbruten, annulleret, kansellert, peruutettu, hylätty, mislukt,"
    "iptal edildi, отменено, отклонено, скасовано, キャンセル, 已取消"
)
_AUTHORISATION = re.compile(r"\baut?h?ori[sz]|\bautoryz|\bhold\b|\breserv|авториз|オーソリ")
_BALANCE = re.compile(
    r"(?:(?P<sure>(?:opening|closing|beginning|ending|starting|previous|ledger|available) balance"
    r"|(?:balance )?(?:brought|carried) forward|balance (?:[bc] ?f|forward)"
    r"|(?:anfangs|end|schluss|eroffnungs|tages|begin|eind|start|slut|alg|lopp|alku|loppu) ?saldo"
    r"|(?:alter |neuer )?kontostand|(?:sakuma|beigu) atlikums|likutis (?:pradziai|pabaigai)"
    r"|(?:pocatecni|konecny) zustatek|(?:nyito|zaro) ?egyenleg|solde (?:crediteur|debiteur)"
    r"|(?:balance|saldo|solde)(?= (?:as|at|on|am|vom|per|au|al|op|em) )"
    r"|saldo (?:total|disponivel|disponibile|contabile)(?: (?:disponivel|dia|iniziale|finale))*"
    r"|turnover|kaive|apgrozijums|apyvarta|total (?:debits|credits|des (?:operations|mouvements))"
    r"|(?:alter|neuer|oud|nieuw|ingaende|utgaende) saldo|(?:ancien|nouveau) solde"
    r"|saldo (?:anterior|inicial|iniziale|poczatkowe|koncowe|do dia)|solde (?:initial|precedent))"
    r"|(?:initial |final )?(?:balance|saldo|s a l d o|solde)(?: finale?)?)"
    r"(?: (?:as|of|at|on|am|vom|per|au|al|op|em|\d+))*"
)
_SUMMARY = re.compile(
    r"\b(?:(?:sub)?total\w*|totaal|sum|summe|summa|suma|somme|gesamt\w*|razem|celkem|balance"
    r"|\w*saldo|solde|kontostand)\b"
)
_CARD_CREDIT = re.compile(
    r"\b(?:refund|\w*erstattung|remboursement|terugbetaling|reembolso|devolucion|gutschrift"
    r"|cashback|payment received|payment from|thank you|zahlungseingang)\b"
)
_MONEY_IN = re.compile(
    rf"{_CARD_CREDIT.pattern}"
    r"|\b(?:payroll|salary|wages|gehalt|lohn|salaris|salaire|nomina|stipendio|deposit|dividend"
    r"|interest (?:paid|earned|payment)|transfer from"
    r"|zinsen|einzahlung|storting|ingreso|versement|paycheck|employer|direct dep"
    r"|credit interest|bezuge|kindergeld|sueldo|salario|ordenado|wynagrodzenie|mzda|palkka)\b"
)
# A deposit that one pays, not one that the account receives.
_SECURITY = re.compile(
    r"\b(?:hotel|security|rent|rental|booking|holding|tenancy|damage) deposit|\bdeposit for\b"
)
_NEVER_CREDITED = re.compile(r"\b(?:rent(?!\W+a\b)|mortgage|atm|miete|loyer|huur|hypothee?k)\b")
_CARD_PAYMENT = re.compile(
    r"\b(?:payments?|pymt|(?:auto|direct)pay|paiement|zahlung|betaling|pago)\b"
)
_REPAYMENT = re.compile(r"\bpayment\W+(?:received|thank)")
_MONEY_OUT = re.compile(
    r"\b(?:purchase|pos|withdrawal|kartenzahlung|lastschrift|betaalautomaat|achat|retrait|compra)\b"
)


@lru_cache(maxsize=256)
def direction(cell: str) -> int:
    """1 for a word that means money in, -1 for money out, else 0."""
    key = heading_key(cell)
    return 1 if key in _IN or cell == "+" else -1 if key in _OUT or cell == "-" else 0


@lru_cache(maxsize=256)
def is_pending(cell: str) -> bool:
    return heading_key(cell) in _PENDING


@lru_cache(maxsize=256)
def is_void(cell: str) -> bool:
    return heading_key(cell) in _VOID


def mentions_authorisation(text: str) -> bool:
    return bool(_AUTHORISATION.search(fold(text)))


@lru_cache(maxsize=4096)
def is_balance_line(text: str, loosely: bool = False) -> bool:
    """Whether the whole text names a balance. A bare "Balance" can also be the rest of a bill."""
    found = _BALANCE.fullmatch(re.sub(r"[\W_]+", " ", fold(text)).strip())
    return bool(found and (loosely or found["sure"]))


def mentions_summary(text: str) -> bool:
    return bool(_SUMMARY.search(fold(text)))


def likely_direction(text: str) -> int:
    """What a description suggests: 1 for money in, -1 for money out, else 0."""
    folded = _SECURITY.sub("", fold(text))
    return 1 if _MONEY_IN.search(folded) else -1 if _MONEY_OUT.search(folded) else 0


def is_card_credit(text: str) -> bool:
    """Whether it names money in of a kind that a card's bill has, unlike a salary or a deposit."""
    return bool(_CARD_CREDIT.search(fold(text)))


def is_never_credited(text: str) -> bool:
    """Whether it names what a card's bill does not have among its refunds, such as the rent."""
    return bool(_NEVER_CREDITED.search(fold(text)))


def is_repayment(text: str) -> bool:
    """Whether it is how a card's bill words the payment of that bill."""
    return bool(_REPAYMENT.search(fold(text)))


def mentions_payment(text: str) -> bool:
    return bool(_CARD_PAYMENT.search(fold(text)))
