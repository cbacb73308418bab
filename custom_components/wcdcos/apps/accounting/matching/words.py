"""Words in names and bank texts that do not tell one merchant from another."""

import re

from ..dates import fold

_MARKS = re.compile("[#¥œ'’.]")
_UMLAUT = re.compile("(?<=[aou])e")
_WORD = re.compile(r"[^\W\d_]+|\d+")


def words_of(text: str) -> list[str]:
    """The words of a name, spelled so that Müller, MUELLER and MULLER agree."""
    if _MARKS.search(plain := fold(text)):
        # Spanish banks print Ñ as # or ¥.
        plain = re.sub(r"(?<=[aeiou])[#¥](?=[aeiou])", "n", plain).replace("œ", "oe")
        plain = re.sub(r"\b([ld])['’]", r"\1 ", plain)
        plain = re.sub(r"['’]|(?<=\b\w)\.(?=\w\b)", "", plain)
    return _WORD.findall(_UMLAUT.sub("", plain))


def _set(listing: str) -> frozenset[str]:
    return frozenset(words_of(listing))


LEGAL_FORMS = _set("""
    llc inc ltd limited corp corporation co company plc llp lp pty gmbh mbh ug ag kg ohg gbr ek ev
    sarl sas sasu eurl snc sca cie bv nv vof bvba sl slu sa sau srl srls spa lda ltda unipessoal ab
    aps oy se sprl scrl scoop scop selarl scp sci
""")
JOINERS = _set("""
    the and of und der die das von et le la les l d du des de en het van y el los las del e il di da
    do dos o a at by www com net org eu nl fr es it pt be ch uk us example zum zur am im au aux al
""")
BANKING = _set("""
    pos purchase debit credit card checkcard visa mastercard mc maestro ach payment payments pmt
    pymt online web id ppd billpay recurring authorized on contactless direct dd transfer xfer inst
    to from ref reference inv invoice order refund return apple google pay sq tst sp pp ztl iz ccv
    bck kartenzahlung lastschrift basislastschrift folgelastschrift sepa überweisung gutschrift
    dauerauftrag girocard debitk karte kartenumsatz mandat mandatsref eref mref cred svwz kfn
    rechnung bestellung ihr einkauf bei nr zahlung retoure erstattung cb carte paiement par achat
    prlv prelevement vir virement facture commande remboursement avoir bea gea betaalpas
    betaalautomaat pas pasvolgnr ideal incasso algemeen doorlopend overboeking naam omschrijving
    iban bic kenmerk machtiging trtp name remi csid marf factuur bestelling term via transactie
    pinbetaling betaling compra tarj tarjeta pago recibo adeudo transferencia favor con concepto
    factura pedido devolucion movil pagamento carta addebito sdd bonifico presso favore fattura
    ordine rimborso compras cartao debito direto trf fatura eur usd gbp chf europe x bancontact
    payconiq bizum tikkie wero transf domiciliacion domiciliering europese overschrijving
    echtzeitüberweisung onlineüberweisung kartenverfügung instant instantane inmediata bill faster
    standing
""")
TRADES = _set("""
    shop store stores market mkt marketplace mktp supply supplies services service center centre
    home house restaurant cafe coffee bar hotel pharmacy books auto garage hardware outlet studio
    salon clinic dental energy mobile insurance travel foods food kitchen bakery pizza taxi parking
    club fitness team city new my st saint san santa dr apotheke bäckerei markt laden haus praxis
    stadtwerke buchhandlung drogerie gasthaus optik elektro autohaus friseur boutique
    magasin maison pharmacie boulangerie librairie epicerie atelier chez brasserie cabinet winkel
    webshop apotheek bakkerij boekhandel slagerij kapsalon eetcafe energie tienda casa farmacia
    panaderia libreria restaurante taller clinica supermercado mercado ferreteria peluqueria negozio
    ristorante trattoria osteria pizzeria bottega loja livraria padaria
""")
# A company that is named like this says nothing of what it sells.
SHELLS = _set("""
    holding holdings group grp enterprise enterprises ventures trading retail commerce ecommerce
    ecom brands partners industries international intl global direct operations solutions handel
    handels handelsgesellschaft handelsges vertrieb vertriebs beteiligungs beteiligung verwaltungs
    gruppe groupe distribution diffusion negoce societe ste exploitation beheer groep
    handelsonderneming handelsmaatschappij exploitatie grupo inversiones comercial comercializadora
    distribuciones gestion gruppo commerciale distribuzione comercio investimentos sociedade
    versand versandhandel developpement participations investissements invest investments capital
    participaties
""")
SERVICES = _set("""
    paypal klarna stripe mollie adyen afterpay riverty clearpay affirm sumup zettle buckaroo
    multisafepay worldpay payone unzer ratepay redsys satispay nexi scalapay payplug ifthenpay
    eupago gocardless paddle stichting stg derdengelden bank
""")
