"""Whole mails and invoices in the shapes that large senders use. All names are invented."""

from decimal import Decimal

import pytest

from accounting.mail.message import read_message
from tests.data.households.builder import mail, pdf

FOOTER = """<p><b>Download our app</b></p><ul><li>Track your order</li><li>Get 2 x points</li></ul>
<p>Invite friends and get $10 off.</p><p>Fernhill Inc., 12 Mill Road, Dover, DE 19901</p>"""


def html(text):
    """A table row for each line, a cell at each `|`, a break at each `/`. `#` makes a heading."""
    rows = [
        f"<tr><td><h2>{line[2:]}</h2>"
        if line.startswith("# ")
        else "<tr><td>" + line.replace(" | ", "<td>").replace(" / ", "<br>")
        for line in map(str.strip, text.strip().splitlines())
    ]
    return f"<table><tr><td><table>{''.join(rows)}</table></table>{FOOTER}"


def read(subject, text, sender="Fernhill <no-reply@fernhill.example>"):
    if text.startswith("pdf"):
        raw = mail(subject, "See attached.", sender=sender, attachments={"a.pdf": pdf(text[4:])})
    else:
        raw = mail(subject, html=html(text), sender=sender)
    return read_message(raw.replace(b"To: home@", b"To: Sam Sample <home@>", 1)).receipts


LAYOUTS = {
    "ride with the total on top": (
        "Your Friday evening trip",
        """Total $23.41 / March 5, 2027
        # Thanks for riding, Sam
        We hope you enjoyed your ride this evening.
        Total | $23.41
        Trip fare | $17.20
        Subtotal | $17.20
        Booking Fee | $3.46
        Airport Access | $2.75
        Payments
        Visa ••••1234 / 3/5/27 7:12 PM | $23.41
        You rode with Alex
        6:51 PM / 12 Elm Street, Dover
        7:11 PM / Dover Airport""",
        "23.41",
        ["Trip fare"],
    ),
    "meal with priced options": (
        "Your order with Fernhill",
        """# Thanks for ordering, Sam
        Here's your receipt for Noodle Barn.
        Total | €27.39
        1 | Pad Thai | €13.50
        Choose your protein
        Prawns €2.00
        2 | Spring Rolls | €9.00
        Subtotal | €22.50
        Service Fee | €2.25
        Delivery Fee | €3.64
        Promotion | -€1.00
        Mastercard ••••1234 | €27.39""",
        "27.39",
        ["Pad Thai", "Spring Rolls"],
    ),
    "payment service": (
        "Receipt for your payment to Oak Tools Ltd",
        """4 Mar 2027 10:12:01 GMT / Transaction ID: 8XK12345AB678901C
        Dear Sam Sample,
        # You sent a payment of £31.97 GBP to Oak Tools Ltd
        It may take a few moments for this transaction to appear in your account.
        Merchant / Oak Tools Ltd | Instructions to merchant / You haven't entered any instructions.
        Delivery address / Sam Sample / 1 Mill Road | Dispatch details / Not provided yet
        Description | Unit price | Qty | Amount
        Chisel set, 4 pieces / Item Number 23345567 | £12.99 GBP | 2 | £25.98 GBP
        Postage and packaging | £5.99 GBP
        Insurance - not offered | ----
        Total | £31.97 GBP
        Payment | £31.97 GBP
        Charge will appear on your credit card statement as 'PAYPAL *OAKTOOLS'""",
        "31.97",
        ["Chisel set, 4 pieces"],
    ),
    "payment with no goods": (
        "You sent a payment",
        """Hello, Sam Sample
        # You sent $40.00 USD to Robin Oak
        Transaction details
        Transaction ID / 8XK12345AB678901C | Transaction date / March 4, 2027
        Money sent | $40.00 USD
        Paid with:
        First County Checking x-1234 | $40.00 USD
        You paid | $40.00 USD
        Robin Oak will receive | $40.00 USD""",
        "40.00",
        [],
    ),
    "card with fields under the name": (
        "Order confirmed: Vintage brass desk lamp...",
        """# Thanks Sam, your order is confirmed
        Your order will ship to: / Sam Sample / 1 Mill Road / Dover, DE 19901
        Estimated delivery: / Tue, Mar 9 - Thu, Mar 11
        View order details
        Vintage brass desk lamp with green shade
        Price: | $45.00
        Item ID: | 1234567890123
        Order number: | 12-34567-89012
        Seller: | oldlights
        Order total:
        Subtotal | $45.00
        Shipping | $8.20
        Sales tax | $3.19
        Total charged to x-1234 | $56.39
        Sponsored items
        Green glass shade / $12.00""",
        "56.39",
        ["Vintage brass desk lamp with green shade"],
    ),
    "hosted invoice": (
        "Your receipt from Fernhill #2291-4410",
        """Receipt from Fernhill
        # $21.78
        Paid March 1, 2027
        Download invoice | Download receipt
        Receipt number | 2291-4410
        Payment method | - 1234
        Receipt #2291-4410
        Mar 1 – Apr 1, 2027
        Studio Pro / Qty 2 | $20.00 / $10.00 each
        Subtotal | $20.00
        Total excluding tax | $20.00
        Sales Tax - New York (8.875%) | $1.78
        Total | $21.78
        Amount paid | $21.78""",
        "21.78",
        ["Studio Pro"],
    ),
    "app store": (
        "Your Fernhill Play Order Receipt from Mar 4, 2027",
        """# Thank you
        Your subscription from Fernhill continues and you've been charged.
        Order number: GPA.3312-1234-5678-90123..4 / Order date: Mar 4, 2027 9:00:01 AM EST
        Item | Price
        100 GB (Fernhill Cloud) | $1.99/month
        Auto-renewing subscription
        Tax: $0.18
        Total: $2.17/month
        Payment method: | Visa-1234""",
        "2.17",
        ["100 GB (Fernhill Cloud)"],
    ),
    "flight with a list of taxes": (
        "eTicket Itinerary and Receipt for Confirmation K7XQ2M",
        """Confirmation Number: / K7XQ2M
        Flight 1 of 1 FH1523 | Class: Economy (K)
        Mon, Apr 05, 2027 | Mon, Apr 05, 2027
        08:00 AM | 11:25 AM
        Denver, CO, US (DEN) | Boston, MA, US (BOS)
        Traveler Details
        SAMPLE/SAM
        Purchase Summary
        Method of payment: | Visa ending in 1234
        Airfare: | 201.86
        U.S. Transportation Tax: | 15.14
        September 11th Security Fee: | 5.60
        U.S. Passenger Facility Charge: | 4.50
        Total Per Passenger: | 227.10 USD
        Total: | 227.10 USD
        First bag charge | Second bag charge
        40.00 USD | 50.00 USD""",
        "227.10",
        ["Flight Denver, CO, US (DEN) – Boston, MA, US (BOS)", "Airfare"],
    ),
    "flight whose sum has no known label": (
        "Your Flight Receipt",
        """Ticket #: 0123456789012
        OSLO / 07:10AM
        MADRID / 10:55AM
        Base Fare | €100.00
        Norway - Passenger Service Charge (ZN) | €9.00
        Norway - Air Passenger Tax (G2) | €11.00
        TICKET VALUE | €120.00""",
        "120.00",
        ["Flight OSLO – MADRID", "Base Fare"],
    ),
    "holiday home": (
        "Your receipt from Fernhill",
        """Receipt ID: RC8812TZ · March 4, 2027
        # Cedar Cabin on Moose Pond
        3 nights in Bridgton
        Hosted by Robin Oak
        Traveler: Sam Sample
        Price breakdown
        $98.00 x 3 nights | $294.00
        Cleaning fee | $45.00
        Service fee | $47.86
        Total (USD) | $386.86
        VISA •••• 1234 / March 4, 2027 | $386.86
        Amount paid (USD) | $386.86""",
        "386.86",
        ["Cedar Cabin on Moose Pond"],
    ),
    "hotel": (
        "Your booking is confirmed at Harbour View Hotel",
        """Booking number: 5691144399
        Guest name | Sam Sample
        Check-in | Monday, April 5, 2027
        Check-out | Tuesday, April 6, 2027
        Cancellation cost
        From April 4, 2027: $150
        Total price | $151.20""",
        "151.20",
        ["Harbour View Hotel"],
    ),
    "plan with no price of its own": (
        "Your receipt",
        """Order ID: / AB12CD3499
        Fernhill Care
        Yearly
        BILLED TO / Sam Sample
        Subtotal | $30.00
        Tax | $2.00
        Visa •••• 1234 | $32.00""",
        "32.00",
        ["Fernhill Care"],
    ),
    "parcel that names nothing": (
        "Shipped: arriving Friday, March 12",
        """Hi Sam, your package is on its way:
        # Friday, March 12
        Order #113-1115732-4601699
        SHIP TO / Sam Sample / DOVER
        SHIPMENT TOTAL / $83.60
        Our picks
        Bracket / $19.99
        Hose / $9.00""",
        "83.60",
        [],
    ),
    "cloud bill with a summary and details": (
        "Your invoice is available",
        """pdf
Fernhill Web Services Invoice
Account number:                       Invoice Number:            42183017
296664039561                          Invoice Date:         March 3, 2027
Bill to Address:                      TOTAL AMOUNT DUE ON March 3, 2027      $4.11
ATTN: Sam Sample
Summary
Service Charges                                  $4.11
Charges                                          $4.11
Credits                                          $0.00
Tax                                              $0.00
Total for this invoice                           $4.11
Detail
Data Transfer                                    $0.01
Charges                                          $0.01
VAT                                              $0.00
Elastic Compute                                  $1.87
Charges                                          $1.87
VAT                                              $0.00
Cold Archive                                     $2.23
Charges                                          $2.23
VAT                                              $0.00""",
        "4.11",
        ["Data Transfer", "Elastic Compute", "Cold Archive"],
    ),
    "invoice with tax columns": (
        "Your invoice",
        """pdf
Fernhill Retail Ltd
Tax Invoice No: BLR20270304
Order ID: OD30417509
Product            Title                    Qty    Price     Tax(%)     Tax      Total
Memory Cards       Storix 16 GB Card        1      278.61    14.50%     40.39    319.00
WID: VE14308
Total                                       1      278.61               40.39    319.00
Grand Total                                                                   Rs. 319.00""",
        "319.00",
        ["Memory Cards Storix 16 GB Card"],
    ),
    "invoice with net lines and periods": (
        "Ihre Rechnung",
        """pdf
Fernhill Hosting AG
Rechnungsnr.   30064443      Rechnungsdatum   7. März 2027
Pos.   Menge   Beschreibung                       Rabatt %   VK-Preis   Zeilenbetrag
1      1       Postfach Basis 2027                           3,89       3,89
               Dienst: OUDJQ_office
               01.03.27-31.03.27
2      2       Domain Verwaltung                             5,39       10,78
               01.03.27-31.03.27
Total EUR ohne MwSt.                                                    14,67
19 % MwSt.                                                              2,79
Total EUR inkl. MwSt.                                                   17,46
Zahlungsform   Banküberweisung""",
        "17.46",
        ["Postfach Basis 2027", "Domain Verwaltung"],
    ),
    "bill with an earlier balance": (
        "Your bill is ready",
        """Account number: 55512345
        Previous balance | $141.02
        Payment received | -$141.02
        Fibre 500 | $60.00
        Router rental | $8.00
        Amount due | $68.00""",
        "68.00",
        ["Fibre 500", "Router rental"],
    ),
    "tax that is not stated": (
        'Ordered: "Kitchen scale..."',
        """Order # 114-1038157-1308899
        View or edit order
        Kitchen scale, digital: 5 kg...
        Quantity: 2
        $10.00
        Total | $21.78""",
        "21.78",
        ["Kitchen scale, digital: 5 kg..."],
    ),
    "payment whose row has no name": (
        "You've authorised a payment to Oak Ltd",
        """Invoice ID: 883312
        Description | Unit price | Qty | Amount
        &nbsp; | £20.00 GBP | 1 | £20.00 GBP
        Total | £20.00 GBP""",
        "20.00",
        [],
    ),
    "fare in parts": (
        "Your Tuesday trip",
        """Total | €12.40
        Base Fare | €2.50
        Distance | €6.40
        Time | €3.50
        Subtotal | €12.40
        •••• 1234 | €12.40""",
        "12.40",
        ["Base Fare"],
    ),
    "rows that come to nothing": (
        "Your order 48213",
        """Member since 2019 | $5.00
        Gold status | $250.00
        Order total | $61.20""",
        "61.20",
        [],
    ),
}


@pytest.mark.parametrize(("subject", "text", "total", "items"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout_gives_its_total_and_only_its_items(subject, text, total, items):
    (receipt,) = read(subject, text)
    assert (receipt.total, [item.name for item in receipt.items]) == (Decimal(total), items)
    assert "doubtful" not in receipt.hints


ORDERS = """Order #202-1111111-1111111 / Order #202-2222222-2222222
    Thanks for your order. It has been divided in two.
    Order #202-1111111-1111111
    Oak stool | £40.00
    Order Total: | £40.00
    Order #202-2222222-2222222
    Order Total: | £{0}
    Brass lamp | £{0}"""


@pytest.mark.parametrize("price", ["12.50", "40.00"])
def test_each_order_of_a_mail_is_a_receipt(price):
    found = read('Your order of "Oak stool" and 1 more item', ORDERS.format(price))
    assert [(it.numbers, it.total, it.items[0].name) for it in found] == [
        (("202-1111111-1111111",), 40, "Oak stool"),
        (("202-2222222-2222222",), Decimal(price), "Brass lamp"),
    ]
    assert len({it.id for it in found}) == 2


def test_orders_under_one_total_are_one_receipt():
    (receipt,) = read("Your orders", ORDERS.format("12.50") + "\nGrand total | £52.50")
    assert receipt.total == Decimal("52.50")


@pytest.mark.parametrize(
    ("sender", "subject", "text"),
    [
        (
            "Northway <no.reply.alerts@northway.example>",
            "Your $23.41 transaction with FERNHILL",
            "Account | Sapphire (...1234)\nMerchant | FERNHILL\nAmount | $23.41",
        ),
        (
            "Northway <service@northway.example>",
            "A new transaction was charged to your account",
            "At FERNHILL, a pending authorization of $23.41 was placed on your card ending 1234.",
        ),
        (
            "Stadtbank <info@stadtbank.example>",
            "Neuer Umsatz",
            "Ihre Karte **** 1234 wurde bei FERNHILL mit 23,41 EUR belastet.",
        ),
        (
            "Norvia <avisos@norvia.example>",
            "Compra con tarjeta",
            "Operación: | COMPRA FERNHILL\nFecha de operación: | 4/3/2027\nTarjeta | ****1234\n"
            "Importe: | $23.41",
        ),
    ],
)
def test_a_banks_alert_is_no_receipt(sender, subject, text):
    assert read(subject, text, sender) == []
