"""Electronic invoices: UBL (Peppol, XRechnung), CII (Factur-X, ZUGFeRD) and FatturaPA."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from ..dates import parse_date
from ..money import parse_amount
from .model import MAX_ITEMS, MAX_NAME, MAX_TEXT, Amount, Item, Receipt, Unreadable

_CREDIT_NOTE_CODES = {"81", "83", "261", "381", "396", "TD04"}
_PRO_FORMA_CODE = "325"


@dataclass(frozen=True, slots=True)
class _Paths:
    """Where a format keeps each fact. A `|` divides alternatives, the preferred one first."""

    type_code: str
    seller: str
    numbers: str
    issued: str
    due: str
    currency: str
    total: str
    payable: str
    line: str
    name: str
    quantity: str
    price: str


_UBL = _Paths(
    type_code="InvoiceTypeCode|CreditNoteTypeCode",
    seller="AccountingSupplierParty//PartyName/Name|AccountingSupplierParty//RegistrationName",
    numbers="ID|OrderReference/ID|PaymentMeans/PaymentID",
    issued="IssueDate",
    due="DueDate|PaymentMeans/PaymentDueDate",
    currency="DocumentCurrencyCode",
    total="LegalMonetaryTotal/TaxInclusiveAmount|LegalMonetaryTotal/PayableAmount",
    payable="LegalMonetaryTotal/PayableAmount",
    line="InvoiceLine|CreditNoteLine",
    name="Item/Name|Item/Description",
    quantity="InvoicedQuantity|CreditedQuantity",
    price="LineExtensionAmount",
)
_CII = _Paths(
    type_code="ExchangedDocument/TypeCode|HeaderExchangedDocument/TypeCode",
    seller=".//SellerTradeParty/Name|.//SellerTradeParty//TradingBusinessName",
    numbers="ExchangedDocument/ID|HeaderExchangedDocument/ID|.//PaymentReference"
    "|.//BuyerOrderReferencedDocument/IssuerAssignedID",
    issued="*/IssueDateTime/DateTimeString",
    due=".//DueDateDateTime/DateTimeString",
    currency=".//InvoiceCurrencyCode",
    total=".//GrandTotalAmount",
    payable=".//DuePayableAmount",
    line=".//IncludedSupplyChainTradeLineItem",
    name="SpecifiedTradeProduct/Name",
    quantity=".//BilledQuantity",
    price=".//LineTotalAmount",
)
_FATTURA = _Paths(
    type_code=".//TipoDocumento",
    seller=".//CedentePrestatore//Denominazione|.//CedentePrestatore//Cognome",
    numbers=".//DatiGeneraliDocumento/Numero|.//DatiOrdineAcquisto/IdDocumento",
    issued=".//DatiGeneraliDocumento/Data",
    due=".//DataScadenzaPagamento",
    currency=".//Divisa",
    total=".//ImportoTotaleDocumento|.//ImportoPagamento",
    payable=".//ImportoPagamento",
    line=".//DettaglioLinee",
    name="Descrizione",
    quantity="Quantita",
    price="PrezzoTotale",
)
_FORMATS = {
    "Invoice": _UBL,
    "CreditNote": _UBL,
    "CrossIndustryInvoice": _CII,
    "CrossIndustryDocument": _CII,
    "FatturaElettronica": _FATTURA,
}


def read_einvoice(data: bytes) -> Receipt | None:
    """The invoice in an XML file, or None for XML of another kind."""
    try:
        root = ElementTree.fromstring(data)
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable("damaged", "is damaged XML") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    paths = _FORMATS.get(root.tag)
    if paths is None or (total := _number(root, paths.total)) is None:
        return None
    codes = set(_texts(root, paths.type_code))
    if _PRO_FORMA_CODE in codes:
        return None
    refund = total < 0 or root.tag == "CreditNote" or bool(codes & _CREDIT_NOTE_CODES)
    merchant, *aliases = _texts(root, paths.seller) or [""]
    currency = next(iter(_texts(root, paths.currency)), None)
    payable = abs(_number(root, paths.payable) or total)
    lines = [line for path in paths.line.split("|") for line in root.iterfind(path)]
    items = tuple(
        Item(names[0], _count(line, paths), abs(_number(line, paths.price) or Decimal(0)) or None)
        for line in lines[:MAX_ITEMS]
        if (names := _texts(line, paths.name))
    )
    # Lines without a price among lines with one are headings and notes.
    items = tuple(item for item in items if item.amount) or items
    numbers = tuple(_texts(root, paths.numbers)[:6])
    rows = [f"{item.quantity} × {item.name}\t{item.amount or ''}" for item in items]
    text = "\n".join([merchant, *numbers[:1], *rows, f"Total\t{total} {currency or ''}"])
    return Receipt(
        kind="refund" if refund else "invoice",
        merchant=merchant,
        aliases=tuple(aliases[:4]),
        date=next(iter(_days(root, paths.issued)), None),
        other_dates=tuple(_days(root, paths.due)[:4]),
        total=-abs(total) if refund else total,
        currency=currency,
        amounts=(Amount("charge", payable, currency),) if payable != abs(total) else (),
        numbers=numbers,
        items=items,
        text=text[:MAX_TEXT],
    )


def _texts(element: Element, paths: str) -> list[str]:
    found = (each.text or "" for path in paths.split("|") for each in element.iterfind(path))
    return list(dict.fromkeys(" ".join(text.split())[:MAX_NAME] for text in found if text.strip()))


def _number(element: Element, paths: str) -> Decimal | None:
    return next((parse_amount(text, ".") for text in _texts(element, paths)), None)


def _count(line: Element, paths: _Paths) -> int:
    quantity = abs(_number(line, paths.quantity) or Decimal(1))
    return int(quantity) if quantity == int(quantity) else 1


def _days(element: Element, paths: str) -> list[dt.date]:
    return [day for text in _texts(element, paths) if (day := parse_date(text))]
