"""What the words beside an amount say about it."""

from . import phrases

TOTAL = phrases("""
    totals?, tot(?=\\.), altogether, in all, all in, sum, gesamt*, insgesamt, zusammen,
    end(?:betrag|summe|preis), brutto*, *summe,
    (?:rechnungs|bestell|auftrags|einkaufs|kauf|buchungs|sendungs|liefer)(?:betrag|wert),
    wert (?:der|dieser) (?:sendung|lieferung|bestellung),
    valeur d[eu] (?:la |votre |ce )?(?:commande|colis),
    waarde van (?:de|deze|dit) (?:zending|bestelling|pakket),
    (?:valor|importe) (?:del|de este) (?:envio|paquete|pedido), (?:shipment|package|parcel) value,
    ttc, t\\.t\\.c, liquido, tvac, en tout, montant de (?:la|votre) (?:commande|facture), totaal*,
    *totaal, (?:factuur|order|bestel|aankoop|eind)(?:bedrag|waarde), samen, bij elkaar,
    importe (?:del|de la|de tu|de su) (?:pedido|factura|compra), importe factura, suma, totale,
    complessivo, in tutto, importo (?:della )?fattura,
    valor d[aoe] (?:encomenda|pedido|fatura|compra), ao todo,
    (?:order|invoice|bill|purchase|transaction) (?:amount|value), totalt, i alt, razem, summa,
    alles in(?:begrepen|klusive), (?:reis|koop|huur|eind)som, en conjunto, tout compris,
    (?:importe|precio|prix|montant) (?:final|global)
""")
PAID = phrases("""
    paid, charged?, billed, debited, payment, you sent, money sent, you spent, collected,
    ran your card, bezahlt*, gezahlt*, zahlung, zahl(?:ungs)?betrag, abgebucht*, belastet*,
    abbuchung*, belastung, ziehen ~ ein, buchen ~ ab, schrijven ~ af, abonad[oa] con, settled,
    entrichtet, versee?, acquittee?, corrisposto, liquidado, eingezogen, beglichen, kartenzahlung,
    lastschrift*, berechnet, payee?s?, reglee?s?, debitee?s?, prelevee?s?, paiement, reglement,
    prelevement, encaissee?, betaald*, betaal, betaalt, bijbetaald, saldato, abonado, betaling,
    afgeschreven, voldaan, geincasseerd, geind, taken, incasso*, afgerekend, gepind, in rekening,
    cobramos, cargamos, cantidad enviada, pagad[oa], pago, pagaste, cobrad[oa], cargad[oa], cargo,
    cobro, pagat[oa], speso, pagamento, addebit*, paga, pagou, debitad[oa], betaalden?, pinnen,
    van (?:je|uw) (?:rekening|kaart|creditcard) (?:gehaald|afgehaald), portee?s? au debit,
    adeudad[oa]s?, pasado ~ (?:tarjeta|cuenta|visa|recibo), zahlten, geg\\. (?:ec|karte|bar),
    satisfecho, facturado, gefactureerd, abgerechnet
""")
DUE = phrases("""
    due, to pay, payable, owed?, outstanding, remaining, remainder, left to pay, please pay,
    zu (?:be)?zahlen*, sie zahlen, du zahlst, you pay, vous payez, pagas, paghi, zahlbar, fallig*,
    restbetrag, offene?r?, verbleibend*, uberweisen, a payer, a regler, restant*, reste, montant du,
    solde du, te betalen, te voldoen, resterend*, openstaand*, restbedrag, a pagar, por pagar,
    pendiente, a abonar, a ingresar, da pagare, dovuto, residuo, rimanente, em divida, att betala,
    do zaplaty, over te maken, te storten, zu entrichten, a votre charge, a acquitter, a verser,
    a transferir
""")
AMOUNT = phrases("""
    amount, price, cost, fare, betrag, preis, fahrpreis, kosten, *beitrag, abschlag*, montant, prix,
    tarif, prijs, *bedrag, ritprijs, importe, precio, cuota, monto, importo, prezzo, costo, valor,
    preco, montante, entgelt, (?:kauf|reise|ticket|eintritts|abo|monats)preis,
    (?:ticket|toegangs|entree|aankoop)prijs, kostprijs, (?:les|school)geld, contributie, honorar,
    pvp, coste, mensualidad, somme, cout, cotisation, (?:park|kurs|teilnahme|monats|jahres)gebuhr*,
    (?:parkeer|rit|abonnements)kosten, prix de la course
""")
SUBTOTAL = phrases("""
    sub[- ]?tot*, items? (?:sub)?total, merchandise, before (?:tax|vat), excl*, exkl*, ex vat,
    net(?! a payer| to pay| due), netto(?! a pagare)*, zwischen*, warenwert, ohne, zzgl,
    (?:summe|totaal|totale?) (?:der |des |de |dos )?(?:artikel*|arti[cg][a-z]+|prod[a-z]+|items?),
    sous[- ]total, h\\.t, ht, htva, hors (?:taxes?|tva), tussentotaal, base imponible, incidencia,
    sin iva, imponibile, parziale, iva esclusa, sem iva, s/ ?iva
""")
TAX = phrases("""
    tax, taxes, tasas, tasse, vat, gst, hst, pst, qst, duty, duties, mwst, ust, *steuern?, davon,
    darin, enthalten*, tva, t\\.v\\.a, i\\.v\\.a, tps, tvq, taxe, dont, eco-?part*, btw, waarvan,
    *belasting, iva, igic, impuestos?, di cui, impost[aeo]s?, bollo, moms
""")
INCLUDING = phrases("""
    incl*, inkl*, inc, with, after, mit, con, com, c/, compris*, compres[ao], y compris
""")
SHIPPING = phrases("""
    shipping, delivery, postage, freight, handling, p&p, s&h, carriage, packaging, versand*,
    *versand, liefer(?:ung|kosten|gebuhr*), porto, verpackung, fracht*, livraison, frais de port,
    frais d'(?:envoi|expedition), expedition, verzend*, *bezorgd, bezorg*, levering*, *verzending,
    envio, entrega, portes, mensajeria, corriere, courier, frete, spedizione, consegna, trasporto,
    transporte, transport, dhl, dpd, gls, postnl, bpost, colissimo, chronopost, mondial relay,
    correos, seur, fedex, usps, royal mail, (?!importo)*porto, port et emballage, point relais,
    airmail, vracht*, thuislevering, afhaalpunt, frais d'acheminement, port(?=$),
    liefer(?:geld|pauschale), zustell(?:ung|gebuhr*|kosten), spedition*, (?:bucher|waren)sendung,
    pakketpost, brievenbuspak*, reparto, paqueteria, lettre suivie, correo(?=$), affranchissement,
    transporteur, pak(?:et|ket)dienst, envoi(?=$), agencia(?=$)
""")
FEE = phrases("""
    cleaning fee, (?:buyer )?protection(?: acheteurs?| fee), kauferschutz, kopersbescherming,
    spese di reso, (?:return|restocking) (?:fee|shipping),
    (?:service|booking|processing|convenience|transaction|order|bag|platform) (?:fee|charge)s?,
    (?:service|buchungs|bearbeitungs|vorverkaufs|system)(?:gebuhr*|pauschale), pfand, rundung,
    frais de (?:service|dossier|gestion|reservation), rounding, statiegeld,
    (?:service|transactie|administratie|reserverings)kosten, gastos de (?:gestion|servicio),
    (?:tarifa|taxa) de servic*, (?:costi|spese) di (?:servizio|gestione), commission[ei], leergut,
    vidanges?, leeggoed, emballage(?=$), (?:mindermengen|auslands|insel)zuschlag, frais de location,
    gastos de distribucion
""")
DISCOUNT = phrases("""
    discounts?, coupons?, promo, promotions?, promo code, rabatt*, *rabatt, nachlass, skonto,
    remises?, reductions?, korting*, *korting, descuentos?, dto, cupon, promocion, sconto,
    descontos?, cupao, cupom
""")
GIFT = phrases("""
    gift ?(?:card|certificate|voucher)s?, e-?gift, store credit, (?:account )?credits?(?! card),
    vouchers?, (?:rewards?|points) (?:applied|redeemed|used), wallet, *gutschein*, geschenkkarte,
    *guthaben, (?:carte|cheque|bon)s?[- ]cadeaux?, bon d'achat, cagnotte, avoir utilise,
    (?:cadeau|kado)(?:kaart|bon|card)*, waardebon, boekenbon, *tegoed,
    (?:tarjeta|cheque|vale) (?:de )?regalo, vale, monedero, bono, saldo (?:aplicado|utilizado),
    (?:carta|buono) (?:regalo|acquisto), buono, (?:cartao|cheque)[- ](?:de )?(?:presente|oferta),
    avoir deduit, e-?carte, tarjeta obsequio, tegoedbon, cadeaucheque, geschenk(?:bon|cheque)
""")
TIP = phrases("""
    tips?, gratuity, trinkgeld*, pourboires?, fooi, propinas?, mancia, gorjeta
""")
REFUND = phrases("""
    refund(?:s|ed|ing)?, reimburs*, credited, credit (?:note|memo), money back,
    *erstatt(?:ung*|et*|en|e), gutschrift*, gutgeschrieben, schreiben ~ gut, back (?:to|on) your,
    weer op (?:je|uw) rekening, ruckzahlung, zuruck(?:gezahlt|uberwiesen|gebucht),
    rembours(?:e[erz]?s?|ements?|ons|erons), (?:re)?credit(?:ee?s?|ons|erons), importe del abono,
    terugbeta*, terugge(?:stort|boekt), terugstort*, restitutie, credit(?:nota|factuur),
    gecrediteerd, retourbedrag, stort* ~ terug, krijg* ~ terug, terug te (?:ontvangen|krijgen),
    reembols(?:os?|ad[oa]s?|ar|amos|aremos), hemos abonado, devuelto, a devolver, devolvemos,
    devolveremos, reintegr*, restitui*, (?:maken|maakten) ~ (?:aan|naar) (?:je|u) over,
    uberweisen ~ zuruck, (?:erhalten|erhaltst|bekommst) ~ zuruck, ontvang* ~ terug,
    (?:get|receive|sent) ~ back, rimbors(?:o|at[oiae]|are|eremo), (?:ri)?accredit*,
    nota d[ei] credito, estorn*, devolvido, zuruck auf (?:ihre?|deine?), a (?:tu|su) favor,
    (?:te|le) (?:ingresa|abona)(?:re)?mos, en votre faveur, terug op (?:je|uw),
    zu (?:ihren|deinen) gunsten, revers(?:ons|erons), crediteren, creditering,
    (?:te|le) (?:hemos )?ingresado,
    (?:staat|staan|heb je|hebt u|heeft u) ~ (?:weer|binnen) ~ op (?:je|uw) (?:rekening|kaart),
    wieder (?:auf|bei) (?:ihre|deine)[mr] (?:konto|karte), an (?:sie|dich) (?:zuruck)?uberwiesen,
    (?:veras?|tendras?|recibiras?) ~ de (?:nuevo|vuelta),
    (?:retrouverez|recevrez) ~ sur votre (?:compte|carte), recuperas?, te ontvangen(?=$),
    geld (?:zuruck|terug), ruck(?:buchung|vergutung|uberweisung), terug te (?:betalen|storten),
    betalen ~ terug, teruggemaakt, nota de abono, note de credit, restitu(?:ons|erons|ee?),
    importe (?:de la|de tu|de su) devolucion,
    (?:tramitado|realizado|efectuado|procesado) (?:la|tu|su) devolucion
""")
INSTALMENT = phrases("""
    instal+ments?, [2-6] (?:interest-free )?payments, (?:first|1st|next) payment, raten?,
    teilzahlung*, [2-6] ?(?:fois|x sans frais), mensualites?, (?:1e?re|premiere) echeance,
    termijnen, (?:eerste|1e) termijn, plazos, cuotas, rata, prestac*, parcelas?
""")
CARD = phrases("""
    visa, master ?card, amex, american express, maestro, v ?pay, discover, girocard, ec-?karte,
    (?:credit|debit) ?card, (?:kredit|debit)karte, carte (?:bancaire|bleue), cb, bancontact, ideal,
    (?:card|karte|carte|kaart|tarjeta|carta|cartao)(?=[^a-z]+\\d\\d| ending|$), pin, pinpas,
    tarjeta de (?:credito|debito), carta di (?:credito|debito), bancomat, multibanco, mb ?way,
    bizum, twint, paypal, apple pay, google pay, payconiq, wero, tikkie, giropay, sofortuberweisung,
    datafono, tpv, tarjeta bancaria, bankkaart, bankkarte, paylib, ec-cash, electronic cash
""")
# Amounts that are talked about, not paid.
ASIDE = phrases("""
    saved?, savings?, you'll save, points, rewards? (?:earned|balance), change, cash, tendered,
    (?:previous|new|remaining|card|account|current|available) balance, balance remaining,
    last (?:bill|payment), (?:orders?|spend) (?:over|above|of), worth, was(?=:|$), rrp, msrp,
    (?:list|regular|reg\\.?|original|retail) price, comp(?:arable|\\.)? value, compare at,
    original (?:order|total|amount|payment), suggested,
    exchange rate, conversion rate, refer, win, up to, limit, year to date, this year,
    next (?:bill|charge|invoice)*, gespart, sparen, sparst, ersparnis, punkte, ruckgeld, gegeben,
    statt, uvp, restguthaben, stammkapital, wechselkurs, ursprunglich*, nachste*, economi[es]*,
    au lieu de, rendu, capital, taux de change, prochaine?, indemnite, initiale?, bespaar*, punten,
    wisselgeld, adviesprijs, wisselkoers, oorspronkelijk*, volgende, ahorr*, puntos, cambio,
    proxim[oa], a partir de, superior*, risparmi*, punti, capitale, cap. soc, prossim[oa], poup*,
    pontos, troco, vanaf, a partire da, ab(?=$), des(?=$), from(?=$)
""")
# Words that add nothing to a label.
FILLER = phrases("""
    your?, the, of, for, to, by, on, in, at, and, with, via, this, today, now, is, we, has, been,
    order, invoice, balance, estimated?, sales, state, local, standard, express, ending, applied,
    monthly, annual, monatlich*, mensuel*, maandelijks*, mensual, mensile, mensal, hierin, begrepen,
    used, redeemed, participation, aux, bijdrage, contributo, est, contactless, kontaktlos,
    contactloos, debit, online, code, method, fees?, costs?, charges?, items?, shipment, package,
    be, der, die, das, den, ihre?[mnr]?, deine?[mnr]?, per, und, zu[mr]?, fur, von, am, noch,
    endung, gesetzl*, eingelost*, bestellung, de, du, des, la, le, les, votre, par, et, a, en,
    frais, utilisee?, commande, van, het, je, jouw, uw, met, nog, door, bestelling, gebruikt, el,
    del, tu, su, por, y, gastos, pedido, aplicad[oa], di, il, della, spese, ordine, e, da, do, o,
    custos?, eur, euro, usd, gbp, chf, cad, aud, xx+
""")
CONDITION = phrases("""
    if, unless, should, in case, in the event, falls, wenn, sollten?, solltest, sofern, si, s'il,
    en cas, als, indien, mocht, wanneer, en caso, se(?= (?:il|la|non|hai|o|a|nao|ja|tiver) ),
    in caso, qualora, caso
""")
# An amount called this is the one that counts, whatever else its label says.
THE_AMOUNT = phrases("amount, *betrag, *bedrag, montant, somme, importe, monto, importo, montante")
# As a row's last word: it is charged on top of what was bought.
SURCHARGE = phrases("""
    (?:fees?|surcharges?|tax|taxes|tolls?|levy|fund|duty|adjustments?|packing)$,
    (?:facility|service|delivery|handling|regulatory|security|convenience|processing)
    (?:charges?|chg|costs?)$,
    *(?:gebuhr|gebuhren|zuschlag)$, *(?:pauschale|toeslag)$, ^(?:tax|taxes|fees) (?:and|&|on),
    ^frais d(?:e|'[a-z]+), ^gastos de, ^recargo, ^pfand
""")
INCLUDED = phrases("incl, inkl, includes?, including, of which, davon, dont, waarvan, di cui")
FEES_HEADING = phrases("(?:taxes|fees)(?:\\W+(?:and )?(?:taxes|fees|charges|surcharges))")
