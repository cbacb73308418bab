"""Receipts whose layout or arithmetic has to say what their words do not."""

from decimal import Decimal

import pytest

from accounting.mail.message import read_message
from tests.data.households.builder import mail

ORDER = "Order 48213 confirmed"
GOODS = "Lamp  40,00 €\nVase  12,50 €\n"


def receipt_of(subject, text, **options):
    (receipt,) = read_message(mail(subject, text, **options)).receipts
    return receipt


def bought(receipt):
    return [(item.name, str(item.amount)) for item in receipt.items]


@pytest.mark.parametrize(
    "total",
    [
        "Gesamtsumme (inkl. 9,11 € MwSt.)  52,50 €",
        "Total (dont 9,11 € de TVA)  52,50 €",
        "Totaal incl. € 9,11 btw: € 52,50",
        "Total  52'50 €",
    ],
)
def test_total_is_not_the_tax_in_its_label_nor_its_cents(total):
    assert receipt_of(ORDER, GOODS + total).total == Decimal("52.50")


def test_last_sum_is_the_total_though_it_is_called_net():
    text = GOODS + "Sous-total  52,50 €\nPort  4,95 €\nTotal net  57,45 €"
    assert receipt_of(ORDER, text).total == Decimal("57.45")


@pytest.mark.parametrize(
    "below",
    [
        "Chèque Lire : 20,00 €\nComplément CB : 32,50 €",
        "Je betaalde € 20,00 met een cadeaukaart en € 32,50 met iDEAL.",
        "Puntos canjeados  -20,00 €",
        "Bereits bezahlt (Gutschein)  20,00 €",
        "Treuetaler  20,00 €",
    ],
)
def test_what_a_credit_leaves_is_the_charge(below):
    receipt = receipt_of(ORDER, f"{GOODS}Total  52,50 €\nVAT  9,11 €\n{below}")
    assert Decimal("32.50") in receipt.values("charge")


@pytest.mark.parametrize(
    "text",
    [
        "Désignation : Lamp\nPrix unitaire : 20,00 €\nTotal TTC : 40,00 €\n"
        "Désignation : Vase\nPrix unitaire : 12,50 €\nTotal TTC : 12,50 €\nNet à payer : 52,50 €",
        "Model  Count  Price\nLamp  1  40,00 €\nVase  1  12,50 €\nTotal  52,50 €",
        "Je hebt vanmiddag € 52,50 gepind: € 40,00 voor de Lamp en € 12,50 voor de Vase.",
    ],
)
def test_each_item_has_the_price_of_its_line(text):
    assert bought(receipt_of(ORDER, text)) == [("Lamp", "40.00"), ("Vase", "12.50")]


def test_a_note_adds_up():
    text = "Comme promis : le miel à 24 € et une bougie à 12 €, donc 36 € par carte."
    receipt = receipt_of("suite au marché", text)
    assert (receipt.total, [item.amount for item in receipt.items]) == (36, [24, 12])


@pytest.mark.parametrize(
    ("subject", "kind"),
    [
        ("Tu abono mensual", "order"),
        ("Merci d'avoir choisi Fernhill", "order"),
        ("Tu pedido te espera", "order"),
        ("Abono de su pedido", "refund"),
        ("Votre avoir", "refund"),
        ("Ihr Widerruf", "refund"),
    ],
)
def test_a_word_with_two_meanings_is_read_by_its_neighbours(subject, kind):
    text = f"Ref. KV-48213\n{GOODS}Total  52,50 €\nVisa **** 4417"
    assert receipt_of(subject, text).kind == kind


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("Mededeling: +++090/9337/55493+++", "090/9337/55493"),
        ("Graag overmaken o.v.v. 7012 3456 7890 1234", "7012 3456 7890 1234"),
        ("Bitte geben Sie bei der Überweisung die 559065 an.", "559065"),
    ],
)
def test_a_transfers_reference_is_a_number(line, number):
    assert receipt_of("Invoice", f"{GOODS}Total  52,50 €\n{line}").numbers == (number,)


def test_a_whole_card_number_is_no_reference():
    text = f"{GOODS}Total  52,50 €\nVisa 4111 1111 1111 1111"
    assert receipt_of(ORDER, text).numbers == ("48213",)


def test_tickets_that_name_no_event_are_vague():
    text = "Order 48213\n2 × Staanplaats  € 55,00\nTotaal  € 55,00"
    assert "vague" in receipt_of("Je tickets voor Nachtvlinders", text).hints


@pytest.mark.parametrize(
    ("subject", "text", "sure"),
    [
        ("Deine Kiste", f"{GOODS}Kistenwert  52,50 €\nWir ziehen den Betrag ein.", True),
        ("Abholung", f"{GOODS}Girocard Inland  52,50 €", True),
        ("Danke", f"{GOODS}Summe  52,50 €", True),
        ("Danke", f"{GOODS}Summe  52,50 €\nDie Zahlung erfolgt dann vor Ort.", False),
        ("Factura 48213", "No logramos pasar los 24,90 € a tu tarjeta terminada en 4417.", False),
    ],
)
def test_a_plain_list_is_a_purchase_unless_its_payment_is_open(subject, text, sure):
    receipts = read_message(mail(subject, text)).receipts
    assert any("doubtful" not in receipt.hints for receipt in receipts) == sure


@pytest.mark.parametrize(
    ("subject", "text", "sure"),
    [
        ("Bestellung 48213", f"{GOODS}Summe  52,50 €\nDies ist keine Rechnung.", True),
        ("Ihr Dach", f"Vorgang 48213\n{GOODS}Summe  52,50 €\nDies ist keine Rechnung.", False),
        ("Renovación completada", "Plan  Familiar\nPrecio  9,99 €/mes", True),
        ("Bestelling 48213", f"Er is iets misgegaan met je betaling.\n{GOODS}Visa 4417", False),
    ],
)
def test_small_print_counts_only_where_nothing_was_ordered(subject, text, sure):
    receipts = read_message(mail(subject, text)).receipts
    assert any("doubtful" not in receipt.hints for receipt in receipts) == sure


def test_a_surcharge_is_no_subtotal():
    receipt = receipt_of(ORDER, f"{GOODS}zzgl. Versand  4,95 €\nSumme  57,45 €")
    assert list(receipt.values("shipping")) == [Decimal("4.95")]


def test_dutch_pas_denies_nothing():
    text = f"Het bedrag wordt pas afgeschreven bij verzending.\n{GOODS}Totaal  52,50 €"
    assert "doubtful" not in receipt_of("Bestelling 48213", text).hints


def test_the_name_on_the_statement_is_an_alias():
    receipt = receipt_of(ORDER, f"{GOODS}Total  52,50 €\nEl cargo aparecerá como LEVANTE MEDIA.")
    assert any("LEVANTE MEDIA" in alias for alias in receipt.aliases)


def test_a_return_that_names_the_way_of_payment_is_a_refund():
    text = "Artikel: Tischdecke\n27,50 € gehen an dein ursprüngliches Zahlungsmittel."
    receipt = receipt_of("Deine Rücksendung ist angekommen", text)
    assert (receipt.total, "doubtful" in receipt.hints) == (Decimal("-27.50"), False)


def test_a_row_that_the_total_needs_is_no_instalment():
    receipt = receipt_of(ORDER, "3 x Parcela  84,00 €\n6 x Ducha  9,00 €\nTotal  93,00 €")
    assert bought(receipt) == [("Parcela", "84.00"), ("Ducha", "9.00")]


def test_a_tables_head_is_no_item():
    text = "Artikel  Aantal  Prijs incl. btw\nLamp  1  € 40,00\nTotaal  € 40,00"
    assert bought(receipt_of(ORDER, text)) == [("Lamp", "40.00")]


@pytest.mark.parametrize(
    ("subject", "opening"),
    [
        ("Your Acme order", "Order number: 48213"),
        ("Ihre Bestellung bei Acme", "Bestellnummer 48213"),
        ("Your order has shipped", "Order #48213"),
        ("Thanks for your order", "Your bank will show this as ACME LTD."),
        ("Thanks for your order", "Issuer: Visa"),
    ],
)
def test_an_order_from_a_mailing_service_is_not_doubted(subject, opening):
    raw = mail(subject, f"{opening}\n{GOODS}Total  52,50 €")
    (receipt,) = read_message(b"List-Unsubscribe: <mailto:off@acme.example>\n" + raw).receipts
    assert "doubtful" not in receipt.hints
