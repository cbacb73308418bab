import json
from decimal import Decimal

import pytest

from accounting.mail.message import read_message
from accounting.receipts.einvoice import read_einvoice
from accounting.receipts.figures import find_amounts
from accounting.receipts.model import Item
from tests.data.households.builder import mail, pdf


def receipt_of(*parts, **options):
    (receipt,) = read_message(mail(*parts, **options)).receipts
    return receipt


@pytest.mark.parametrize(
    ("line", "amounts"),
    [
        ("Total $1,234.56", [("1234.56", "$")]),
        ("Summe 1.234,56 €", [("1234.56", "EUR")]),
        ("Total : 1 234,56 EUR", [("1234.56", "EUR")]),
        ("CHF 1'234.50", [("1234.50", "CHF")]),
        ("Totaal € 1.250,-", [("1250", "EUR")]),
        ("12€50", [("12.50", "EUR")]),
        ("R$ 9,90 or $5 CAD", [("9.90", "BRL"), ("5", "CAD")]),
        ("Needles size 7\t$10.95 USD", [("10.95", "USD")]),
        ("Mug 2 129,00 €", [("129.00", "EUR")]),
        ("On 10.03.2027 at 19.00 %, 0,75 l and 1.25 kg cost 3.10", [("3.10", None)]),
    ],
)
def test_amounts_are_found_in_any_spelling(line, amounts):
    assert [(str(each.value), each.currency) for each in find_amounts(line)] == amounts


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("dinner?", "The train is about $39.00 each."),
        ("Fleece week", "Pullover, was $79.00, now $49.99. Order by Sunday."),
        ("Payment reminder: invoice 5512", "Total  $45.00"),
        ("Zahlungserinnerung", "Rechnung 5512\nGesamt  45,00 €"),
        (
            "Your plan",
            "Your plan will renew on May 3 and we will charge $9.99 to your card ending 1234.",
        ),
        ("Order 5512 was cancelled", "Lamp  $45.00\nTotal  $45.00"),
        ("Commande 5512", "Votre paiement a été refusé.\nTotal  45,00 €"),
        ("Preventivo 5512", "Totale  45,00 €"),
        ("Esqueceu-se de algo?", "O seu carrinho:\nCandeeiro  45,00 €\nTotal  45,00 €"),
        ("Your statement is ready", "Card ending 1234\nMinimum payment due: $25.00"),
    ],
)
def test_mail_that_only_quotes_an_amount_is_not_kept(subject, text):
    assert read_message(mail(subject, text)).receipts == []


@pytest.mark.parametrize(
    ("subject", "small_print"),
    [
        ("Order 5512", "If your card is declined we will write to you."),
        ("Order 5512", "You will not be charged until it ships."),
        ("Order 5512", "Return it within 30 days for a refund of $45.00."),
        ('Ordered: "Reminder clock" 5512', "Thanks for your order."),
        ("Your return ticket, booking 5512", "Non-refundable."),
    ],
)
def test_small_print_does_not_undo_a_receipt(subject, small_print):
    receipt = receipt_of(subject, f"Lamp  $45.00\nTotal  $45.00\n{small_print}")
    assert (receipt.total, "doubtful" in receipt.hints) == (45, False)


def test_sums_tell_products_from_fees():
    text = "Total Care toothpaste  $4.00\nShipping labels  $6.00\nGift card  $20.00\n"
    text += "Subtotal  $30.00\n"
    receipt = receipt_of("Order 5512", text + "Eco levy  $1.00\nShipping  $5.00\nTotal  $36.00")
    assert [item.name for item in receipt.items] == [
        "Total Care toothpaste",
        "Shipping labels",
        "Gift card",
    ]
    assert (receipt.total, receipt.values("shipping")) == (36, [5])


def test_hidden_struck_and_recommended_prices_are_not_read():
    html = """<div style="display: none">Total $99.00</div><table>
        <tr><td>Lamp<td><s>$60.00</s> $45<sup>50</sup><tr><td>Total<td>$45.50</table>
        <h3>You may also like</h3><p>Shade $80.00</p>"""
    receipt = receipt_of("Order 5512", html=html)
    assert (receipt.total, receipt.items) == (
        Decimal("45.50"),
        (Item("Lamp", 1, Decimal("45.50")),),
    )


ORDER_DATA = {
    "@context": "https://schema.org",
    "@type": "Order",
    "seller": {"name": "Fern &amp; Hill"},
    "orderNumber": "F-5512",
    "price": 45.1,
    "priceCurrency": "EUR",
    "acceptedOffer": {"itemOffered": {"name": "Lamp"}},
}
MICRODATA = """<div itemscope itemtype="http://schema.org/Order">
    <div itemprop="merchant" itemscope><meta itemprop="name" content="Fern &amp; Hill"></div>
    <span itemprop="orderNumber">F-5512</span><meta itemprop="priceCurrency" content="EUR">
    <meta itemprop="price" content="45.10"><div itemprop="acceptedOffer" itemscope>
    <div itemprop="itemOffered" itemscope><b itemprop="name">Lamp</b></div></div></div>"""


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script><p>Hej!</p>'


@pytest.mark.parametrize("html", [script(ORDER_DATA), script({"@graph": [ORDER_DATA]}), MICRODATA])
def test_schema_org_data_is_enough(html):
    receipt = receipt_of("Hej", html=html)
    assert (receipt.merchant, receipt.total, receipt.currency) == (
        "Fern & Hill",
        Decimal("45.10"),
        "EUR",
    )
    assert (receipt.numbers, receipt.items) == (("F-5512",), (Item("Lamp"),))


def test_broken_schema_org_data_leaves_the_text():
    html = '<script type="application/ld+json">{"a":</script><p>Total: $45.00</p>'
    assert receipt_of("Order 5512", html=html).total == 45


UBL = """<{0} xmlns="urn:x" xmlns:c="urn:y"><c:ID>5512</c:ID><c:IssueDate>2027-03-10</c:IssueDate>
    <c:DocumentCurrencyCode>EUR</c:DocumentCurrencyCode><AccountingSupplierParty><Party><PartyName>
    <c:Name>Fernhill</c:Name></PartyName></Party></AccountingSupplierParty><LegalMonetaryTotal>
    <c:TaxInclusiveAmount>45.00</c:TaxInclusiveAmount></LegalMonetaryTotal>
    <{0}Line><Item><c:Name>Lamp</c:Name></Item></{0}Line></{0}>"""
CII = """<CrossIndustryInvoice><ExchangedDocument><ID>5512</ID><TypeCode>{0}</TypeCode>
    <IssueDateTime><DateTimeString>20270310</DateTimeString></IssueDateTime></ExchangedDocument>
    <T><IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Lamp</Name>
    </SpecifiedTradeProduct></IncludedSupplyChainTradeLineItem><SellerTradeParty><Name>Fernhill</Name>
    </SellerTradeParty><GrandTotalAmount>45.00</GrandTotalAmount></T></CrossIndustryInvoice>"""
FATTURA = """<FatturaElettronica><CedentePrestatore><Denominazione>Fernhill</Denominazione>
    </CedentePrestatore><DatiGeneraliDocumento><Data>2027-03-10</Data><Numero>5512</Numero>
    <ImportoTotaleDocumento>45.00</ImportoTotaleDocumento></DatiGeneraliDocumento>
    <DettaglioLinee><Descrizione>Lamp</Descrizione></DettaglioLinee></FatturaElettronica>"""


@pytest.mark.parametrize(
    ("xml", "total"),
    [
        (UBL.format("Invoice"), 45),
        (UBL.format("CreditNote"), -45),
        (CII.format(380), 45),
        (CII.format(381), -45),
        (FATTURA, 45),
    ],
    ids=["ubl", "ubl credit", "cii", "cii credit", "fattura"],
)
def test_einvoice_gives_its_facts(xml, total):
    receipt = read_einvoice(xml.encode())
    assert (receipt.total, receipt.merchant, str(receipt.date)) == (total, "Fernhill", "2027-03-10")
    assert (receipt.numbers, receipt.items) == (("5512",), (Item("Lamp"),))


MISLEADING_NAMES = """
    Oil change; Billy bookcase; Tracksuit top; Total Care mouthwash; Card game; Delivery van toy;
    Gift card; Tax guide 2027; Data cable; Cash box; Coupon organizer; Points of View;
    Order of Play;
    Lieferwagen aus Holz; Gutscheinbox; Versandtaschen C4; Summe der Teile; Netzteil; Tischdecke;
    Sac de transport; Porto blanc; Carte du monde; Bon appétit tablier; Panier à linge; Taille-haie;
    Cadeaupapier; Kleurpotloden; Bestelbus speelgoed; Maatbeker; Pakketweegschaal; Kaartspel;
    Cambio de aceite; Tarjeta de memoria; Cesta de picnic; Sobres de envío; Abono orgánico;
    Carrello portavivande; Carta da forno; Carrinho de mão; Extracto de vainilla; Anzug blau
"""
LAYOUTS = (
    "{0}  $12.00\nLamp  $30.00\n",
    "Lamp  1  30.00  30.00\n{0}  2  6.00  12.00\n",
    "- {0} x 1 - $12.00\n- Lamp x 1 - $30.00\n",
    "Lamp\nQty: 1\n$30.00\n{0}\nQty: 1\n$12.00\n",
    "{0}\n1 @ $12.00  $12.00\nLamp\n1 @ $30.00  $30.00\n",
)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_product_may_be_named_like_a_label(layout):
    misread = {}
    for name in map(str.strip, MISLEADING_NAMES.split(";")):
        text = f"Hello Sam,\n{layout.format(name)}Shipping  $5.00\nTotal  $47.00"
        found = read_message(mail("Order 5512", text)).receipts
        read = [(each.total, sorted(item.name for item in each.items)) for each in found]
        if read != [(47, sorted([name, "Lamp"]))]:
            misread[name] = read
    assert misread == {}


@pytest.mark.parametrize("street", ["Calle Mayor 4", "Marktplatz 2", "12 rue du 8 mai"])
def test_street_is_not_the_date_of_an_invoice(street):
    page = f"Fernhill\nInvoice 20391\n{street}\nBurgos, 09.03.2027\nStool  45,20\nTotal  45,20 €"
    found = receipt_of("Document", attachments={"a.pdf": pdf(page)})
    assert str(found.date) == "2027-03-09"


def test_quantity_with_decimals_is_no_price():
    rows = "1  2,00  Steckdose  45,00  90,00\n2  1,00  Shelf unit  30,00  30,00\nSumme  120,00 €"
    assert receipt_of("Rechnung 20391", rows).items == (
        Item("Steckdose", 2, Decimal("90.00")),
        Item("Shelf unit", 1, Decimal("30.00")),
    )


@pytest.mark.parametrize("price", ["&euro;45", "<b>45</b>,<i>20</i>", "45&#8364;"])
def test_price_in_markup_is_not_passed_over(price):
    assert receipt_of("Your receipt", html=f"<!-- x --><p>Total: {price}</p>").total >= 45
