"""The words that tell a receipt from the mail that only looks like one."""

from . import phrases

INVOICE = phrases("""
    abschlag*, termijnbedrag, note d'honoraires, avis d'echeance, invoices?, bill(?! to),
    *rechnung(?:en)?, factures?, *factuur, nota fiscal, facturas?, fattura, bolletta, fac?turas?,
    faktura, nota(?=$|\\t|\\n| \\d| n), declaratie, honorarnote, minuta, note de frais,
    (?:vat|tax|sales|final|commercial) invoice, voorschot*, liquidation, rekening(?= \\d| nr| n°),
    afrekening, ereloonnota, appel de cotisation
""")
PAYMENT = phrases("""
    contributie, cuota, mensualidad, mensalidade, cotisation, *beitrag, reconduit, quota, rinnovata,
    e?-?receipts?, payments?, paid, renewed, charged, *quittung, *beleg, zahlung*, bezahlt,
    verlangert, recu, ticket de caisse, paiement, paye, renouvele, betaling*, betaal*, kwitantie,
    verlengd, recibo, pago, pagado, comprobante, justificante, renovad[oa], ricevuta, scontrino,
    pagamento, pagato, rinnovato, comprovativo, comprovante,
    (?:kassa|kassen|aankoop|je |uw |ihr |dein )bon(?:netje)?, quittance, erneuert, vernieuwd,
    prolonge, mensualite, reconduction effectuee
""")
ORDER = phrases("""
    orders?, ordered, purchased?, booking, booked, reservation, e?-?tickets?, confirm*, trip, ride,
    itinerary, donation, *bestell*, auftrag*, *kauf, *buchung*, *bestatig*, *fahrt, fahrkarte,
    spende, commande, achats?, e?-?billets?, vos places, (?:ihre|deine) karten, (?:je|uw) kaart*,
    course, trajet, bestel*, aankoop, boeking*, reservering*, *bevestig*, rit, pedido, compra,
    reserva, entradas?, billetes?, viaje, ordine, acquisto, prenotazione, bigliett[oi], conferm*,
    corsa, encomenda, bilhetes?, viagem, (?:kino|eintritts|konzert|theater|fahr)karten
""")
SHIPMENT = phrases("""
    ha salido, sent out, has left, parti, auf dem weg, komt eraan, shipped, shipment, dispatched,
    despatched, on (?:its|the) way, delivered, out for delivery, shipping confirmation, package,
    parcel, versandt, versendet, verschickt, unterwegs, zugestellt,
    versand(?:bestatigung|mitteilung), (?:teil)?(?:sendung|lieferung), paket, expedie*, expedition,
    en route, colis, livree?, verzonden, verstuurd, onderweg, pakket*, *zending, bezorgd,
    enviad[oa], en camino, envio, paquete, entregado, spedit[oa], spedizione, in viaggio, pacco,
    consegnato, expedid[oa], a caminho, entregue
""")
RETURN = phrases("""
    return, returned, retour(?!beleid|voorwaarden)*, rucksendung, ruckgabe, storno*,
    rechnungskorrektur, (?<!d')avoir, devolucion,
    (?:emitido|realizado|tramitado) (?:tu|su|el|un) abono,
    abono(?= n\\.?°| (?:realiz|emit|efectu|tramit)*),
    abono (?:de|del|por) (?:tu |su |la )?(?:pedido|compra|devolucion|factura|importe),
    rectificativa, reso, devolucao, widerruf*, herroeping, retractation, desistimiento,
    terugzending, teruggave, zuruckgeschickt, zuruckgesendet, teruggestuurd, renvoi,
    (?:hebben|haben) (?:je|uw|dein|ihr) pakk?et* (?:ontvangen|erhalten),
    hemos recibido (?:tu|su) paquete, colis nous est ~ parvenu, avons (?:bien )?recu votre colis
""")
# Said only of a purchase that has been made.
CONFIRMED = phrases("""
    (?:has been|was|have|is) renewed, hemos renovado, has comprado, abbiamo rinnovato,
    hai acquistato, avons renouvele, vous avez achete, (?:hebt|heeft) ~ (?:gekocht|besteld),
    (?:hast|sie haben|haben sie) ~ (?:gekauft|bestellt),
    (?:betaling|zahlung|paiement|pago|pagamento|payment)(?: is| was| war)?
    (?:geslaagd|gelukt|erfolgreich|reussi|accepte|realizado|completado|aprovado|successful),
    payment (?:is |was )?complete,
    (?:pedido|commande|ordine|encomenda) ~ (?:confirmad[oa]|confirmee|validee|confermato|realizado),
    wurde ~ verlangert, a ete renouvele, is verlengd, (?:ha|sido|foi) renovad[oa],
    stat[oa] rinnovat[oa], thanks? ~ (?:donation|gift|stay*|trip|support),
    thanks? ~ (?:order|purchas|payment|shopping|booking|riding|dining|business)*,
    (?:received|got) your (?:order|payment), (?:order|payment|booking) ~ (?:confirmed|received),
    you (?:ordered|bought|paid|purchased), your receipt, paid (?:by|with|in full), billed to,
    charged to, auth code, dank* ~ (?:bestellung|einkauf|kauf|zahlung|auftrag|buchung),
    (?:bestellung|zahlung) ~ (?:erhalten|eingegangen), bezahlt (?:mit|per),
    merci ~ (?:commande|achat|paiement|reservation), bien recu, (?:regle|paye)e? par,
    (?:bedankt|dank*) ~ (?:bestelling|aankoop|betaling|boeking),
    (?:bestelling|betaling) ~ ontvangen, betaald (?:met|via),
    gracias ~ (?:pedido|compra|pago|reserva), hemos recibido, pagado con,
    grazie ~ (?:ordine|acquist*|pagamento|prenotazione), abbiamo ricevuto, pagato con,
    obrigad[oa] ~ (?:encomenda|compra|pedido|pagamento), recebemos,
    (?:ontvingen|erhielten|recibimos) (?:uw|je|ihre|deine|su|tu)
    (?:betaling|bestelling|zahlung|bestellung|pago|pedido),
    (?:agradecemos|remercions) ~ (?:pedido|compra|pago|commande|achat|paiement|reglement),
    (?:bestelling|betaling|bestellung|zahlung) ist? (?:bevestigd|geplaatst|bestatigt),
    (?:commande|reglement|paiement) ~ bien (?:enregistree?|parvenue?|pris en compte),
    merci d'avoir (?:commande|achete|reserve), wurde ~ erneuert, is (?:vernieuwd|geprolongeerd),
    a ete (?:reconduit|prolonge)e?, sido prorrogad[oa],
    (?:verlangerung|verlenging) (?:war |is )?(?:erfolgreich|abgeschlossen|gelukt|voltooid),
    renovacion (?:completada|realizada|confirmada|correcta),
    (?:renouvellement|reconduction) (?:effectue|confirme|reussi)e?,
    (?<!no )hemos (?:cobrado|cargado)
""")
# Verbs in the past. Adverts and carts speak of payment too, but with nouns.
PAID_FOR = phrases("""
    paid, charged, billed, debited, ran your card, (?:we've|we have) taken, bezahlt, gezahlt,
    abgebucht, belastet, berechnet, beglichen, eingezogen, payee?s?, reglee?s?, debitee?s?,
    prelevee?s?, encaissee?s?, acquittee?s?, passee?s? (?:sur|en|par) (?:votre |ta )?carte, betaald,
    afgeschreven, afgerekend, gepind, voldaan, geincasseerd, overgemaakt, pagad[oa]s?, pagaste,
    cobrad[oa]s?, cobre, cargad[oa]s?, abonad[oa]s?, hecho un bizum, pagat[oa], addebitat[oa],
    pagou, debitad[oa], (?:you|have) (?:ordered|bought|booked), renewed, verlangert, renouvele,
    verlengd, renovad[oa], rinnovat[oa], vereffend, betaalde,
    (?:domiciliering|incasso|lastschrift|prelevement|adeudo|cobro|cargo|pago) ~
    (?:uitgevoerd|ausgefuhrt|effectue|realizado|efectuado),
    betaalden, zahlten, van (?:je|uw) (?:rekening|kaart|creditcard) (?:gehaald|afgehaald),
    portee?s? au debit, adeudad[oa]s?, pasado ~ (?:tarjeta|cuenta|visa|recibo)
""")
PAYMENT_METHOD = phrases("""
    payment method, zahl(?:ungs)?(?:art|methode|weise), (?:mode|moyen) de (?:paiement|reglement),
    betaal(?:methode|wijze), (?:metodo|forma|modalita|meio) d[ei] pag*
""")
FAILED = phrases("""
    declined, (?:payment|charge|transaction|renewal) ~ (?:failed|unsuccessful|rejected|refused),
    failed (?:payment|charge),
    (?:couldn't|could not|unable to|weren't able to|not able to|can't) (?:be
    )?(?:process|charge|collect|take|complete|renew)*,
    (?:did not|didn't) go through,
    (?:problem|issue|trouble) (?:with|processing) your (?:payment|card), not successful,
    fehlgeschlagen*, abgelehnt*, rucklastschrift, gescheitert, nicht erfolgreich, problem ~ zahlung,
    konnten? ~ nicht ~ (?:abbuchen|abgebucht|belaste[nt]|einziehen|eingezogen|verarbeite[nt]),
    zahlung ~ nicht (?:durchgefuhrt|ausgefuhrt|moglich|geklappt), echec, echoue,
    (?:paiement|carte|prelevement|transaction) ~ (?:refusee?|rejetee?), pas abouti,
    refuse (?:le|votre) (?:paiement|prelevement),
    (?:pas pu|impossible de) (?:etre )?(?:debit|prelev|trait|encaiss|effectu)*,
    probleme de paiement, incident de paiement, mislukt*, betaling ~ (?:afgebroken|verlopen),
    zahlung ~ (?:abgebrochen|zuruckgewiesen), (?:recibo|pago) ~ devuelto por,
    payment ~ (?:bounced|was returned), insufficient funds, fondos insuficientes, onvoldoende saldo,
    mangels deckung, provision insuffisante, geweigerd, niet gelukt, gestorneerd, niet geslaagd,
    (?:kon|konden) ~ niet ~ (?:afschrijven|afgeschreven|incasseren|verwerk*|geincasseerd),
    rechazad[oa], denegad[oa], fallid[oa], ha fallado,
    (?:error|problema) (?:en|con) (?:el|tu|su) pago,
    no (?:hemos podido|pudimos|se ha podido|se pudo) (?:procesar|cobrar|realizar|completar|cargar),
    non (?:e )?riuscito, rifiutat[oa], fallito, non e andat[oa] a buon fine, non siamo riusciti,
    recusad[oa], falhou, falha n[oa], nao (?:foi possivel|conseguimos), nao (?:foi )?aprovado,
    no (?:nos )?(?:ha sido|fue) posible (?:cargar|cobrar|procesar),
    pas (?:ete )?possible de (?:debiter|prelever|encaisser),
    niet mogelijk ~ (?:incasseren|af te schrijven),
    nicht moglich ~ (?:abzubuchen|einzuziehen|zu belasten)
""")
UNFINISHED = phrases("""
    (?:in|to) your (?:shopping )?(?:cart|basket|bag|trolley),
    your (?:cart|basket|bag) (?:is|misses), left (?:something|these|this|items?),
    forg[eo]t something, still (?:thinking|interested),
    (?:return to|resume|go to|proceed to) (?:your )?(?:cart|basket|checkout|order), check ?out now,
    zur kasse, (?:bestellung|einkauf) fortsetzen, repren* (?:ma|votre) commande,
    vous attend(?:ent)?, (?:je|uw) mandje, maak ~ bestelling (?:af|compleet),
    rond (?:je|uw) (?:bestelling|aankoop) af, naar de kassa, retom* (?:tu|su) (?:compra|pedido),
    te esperan?, ti aspetta*, a (?:tua|sua) espera, (?:saved|kept|holding) ~ for you,
    voor je bewaard, twijfel je, fur (?:dich|sie) (?:gespeichert|aufgehoben), mis de cote,
    zuruckgelegt, hemos guardado,
    (?:complete|finish) (?:your )?(?:order|purchase|booking|checkout|checking out), wish ?list,
    (?:cart|basket) total, (?:im|in (?:deinem|ihrem)|zum|dein|ihr) (?:warenkorb|einkaufswagen),
    nicht abgeschlossen, (?:etwas|was) vergessen, (?:bestellung|kauf|buchung) (?:jetzt )?abschlies*,
    merkzettel, (?:votre|ton|mon) panier,
    (?:finalis|termin|valid)e[rz] (?:votre|ma|ta) (?:commande|achat), oublie quelque chose,
    winkel(?:wagen|mand)*, iets vergeten, (?:bestelling|boeking) af(?:ronden)?, niet afgerond,
    (?:tu|su|mi) (?:carrito|cesta), articulos pendientes, olvid* algo, dejado algo,
    (?:finaliza|completa|termina)r? (?:tu|su|la|el|mi) (?:compra|pedido|reserva), carrello,
    dimenticato qualcosa, completa (?:il tuo |l')(?:ordine|acquisto), carrinho, esqueceu*,
    (?:finaliz|conclu)* (?:a )?(?:sua )?(?:compra|encomenda), noch im (?:waren)?korb,
    (?:liet|laat) ~ (?:achter|liggen), te (?:dejaste|has dejado), avez laisse
""")
# In a subject or as a document's title.
QUOTE = phrases("""
    quotes?(?! the| your| this), quotation, estimate, proposal, pro[- ]?forma, *angebote?,
    kosten(?:vor)?anschlag, kostenschatzung, offerte, devis, offre de prix, estimation, proposition,
    prijsopgave, prijsindicatie, kostenraming, presupuesto, cotizacion, preventivo, orcamento,
    cotacao, proposta, begroting, raming, (?:prijs)?voorstel, valoracion de (?:danos|reparacion),
    propuesta, chiffrage, preis(?:information|auskunft), kosten(?:aufstellung|plan),
    (?:offer|offre|oferta|offerta|aanbieding|valoracion) (?:n°|n\\.°|nr|no), bestek(?= \\d| nr)
""")
NO_BILL = phrases("""
    this is (?:only |just )?an? (?:quot*|estimate), (?:quote|quotation|estimate) is valid,
    no work has been done, no obligation, sin compromiso, sans engagement de votre part,
    geheel vrijblijvend, senza impegno, minimum payment, estimated (?:cost|price)s?,
    would (?:cost|come to|be), voraussichtliche[nr]? (?:kosten|preis),
    (?:wurde|kame)n? ~ (?:kosten|auf), cout estime, couterait, geschatte kosten, zou ~ kosten,
    coste estimado, costaria, costo stimato, to accept (?:this|the) (?:quote|estimate|offer),
    (?:unverbindlich*|freibleibend*|unser|dieses) (?:angebot(?! richtet)|kostenvoranschlag),
    angebot ist ~ gultig, (?:ce|notre|le) devis, devis (?:est )?valable, bon pour accord,
    (?:deze|onze|vrijblijvende) offerte, (?:este|el|nuestro) presupuesto, presupuesto valido,
    (?:questo|il|presente) preventivo, (?:este|o) orcamento
""")
# Subjects of mail that quotes an amount which is paid, if at all, on another document.
NOTICE = phrases("""
    reminder, overdue, past due, final notice, (?:will|to) (?:auto-?)?renew, renews, upcoming,
    expir*, (?:trial|plan) (?:ends|is ending), price (?:change|increase|drop), alert,
    (?:card|account|bank) statement, *erinnerung, *mahnung, verlangert sich, lauft ~ ab,
    preis(?:anderung|erhohung|anpassung), kontoauszug, rappel, relance, impayee?, sera renouvele,
    releve de compte, *herinnering, aanmaning, wordt ~ verlengd, verloopt, prijswijziging,
    recordatorio, se renovara, caduca, extracto, promemoria, sollecito, si rinnovera,
    estratto conto, lembrete, sera renovad[oa], extrato, proxima renovacion, arrive a echeance,
    (?:prochain|bientot) renouvel*, bevorstehende*, binnenkort verlengd, vence
""")
CANCELLED = phrases("""
    cancel+ed, cancel+ation, storniert, stornierung, annulee?, annulation, geannuleerd, annulering,
    cancelad[oa], anulad[oa], cancelacion, annullat[oa], annullamento, cancelamento
""")
ADVERT = phrases("""
    use (?:the )?code, (?:usa|utiliza) (?:el|il|o) codi*, mit dem code, avec le code,
    met (?:de )?(?:kortings)?code, valid (?:until|through), gultig bis, geldig (?:t/m|tot),
    valable jusqu*, valid[oa] (?:hasta|fino|ate), just for you, speciaal voor, who bought,
    (?:shop|buy|order|book|subscribe|upgrade) (?:now|today|by)(?! ?pay), sale, deals?, limited time,
    only until, ends (?:tonight|soon|sunday), this week(?:end)? only, newsletter, new arrivals,
    back in stock, next (?:order|purchase), bundle, black friday, offers?, save,
    jetzt (?:bestellen|kaufen|sichern|shoppen|buchen|entdecken|zugreifen),
    nur (?:heute|diese*|bis|noch), *angebote?, sparen?, aktion, nachsten? (?:bestellung|einkauf),
    soldes, promos?, offres?, profite[rz], j'en profite, commandez, decouvrez, prochaine commande,
    ventes? (?:privees?|flash), (?:bestel|shop|koop|boek) nu, nu (?:voor|slechts|bestellen),
    aanbieding*, actie, alleen (?:deze|vandaag), volgende bestelling, nieuwsbrief, ofertas?,
    rebajas, compra (?:ya|ahora), aprovecha, solo (?:hoy|esta),
    proxim[oa] (?:pedido|compra|encomenda), offert[ae], saldi, (?:acquista|ordina) (?:ora|subito),
    approfitta*, prossimo ordine, promoc*, saldos, compre (?:ja|agora), aproveite
""")
TIPPED_TRADE = phrases("""
    tips?, gratuity, table, server, guests?, dining, dine, restaurante?, bistro*, cafe, coffee, bar,
    grill, pub, diner, tavern*, pizz*, sushi, salon, barber*, hair*, spa, massage, nails?, taxi*,
    cab, driver, ride, trinkgeld*, tisch, bedien*, gast(?:haus|hof|statte), wirtshaus, fris[eo]*,
    pourboires?, couverts?, serveu*, brasserie, coiff*, chauffeur, fooi, tafel, eetcafe, kapper,
    kapsalon, propinas?, mesa, camarer[oa], comensales, taberna, peluqueria, mancia, tavolo,
    copert[oi], ristorante, trattoria, osteria, parrucchier*, gorjeta, tasca, cabeleireir*,
    haar(?:werk|studio|salon|kur|schnitt), schneiden, knippen, brushing, cafeteria, meson, asador,
    frituur, imbiss, creperie
""")
SHIPS_IN_PARTS = phrases("""
    (?:two|three|[2-4]|several|multiple|separate) (?:packages|parcels|shipments|deliveries|boxes),
    (?:when|as) ~ (?:ships?|leaves|dispatch*), (?:shipment|package|parcel) [1-4], teillieferung*,
    (?:zwei|mehreren?|[2-4]) (?:paket|sendung|lieferung)*, getrennt*, separat*,
    (?:deux|plusieurs|[2-4]) (?:colis|envois|livraisons|expeditions), separement, deellevering*,
    (?:twee|meerdere|[2-4]) (?:pakket|zending|levering|delen)*, apart, afzonderlijk,
    (?:dos|varios|dois|[2-4]) (?:paquetes|envios|volumes), por separado,
    cada (?:articulo|envio|paquete), each (?:item|package|parcel|shipment),
    jede[rs]? (?:artikel|paket|sendung|lieferung), chaque (?:article|colis|envoi),
    elke? (?:artikel|pakket|deel|zending), ogni (?:articolo|pacco), separadamente,
    (?:due|piu|[2-4]) (?:pacchi|spedizioni|colli)
""")
RECEIPT = phrases("""
    (?:je|uw) bon, *bewijs, votre ticket, addition, ticket de compra, tu ticket, liquidation, talao,
    comprobante, justificante, comprovativo, e?-?receipt, (?:tax|sales) (?:invoice|receipt),
    *quittung, *beleg, kass(?:en|a)bon, recu, ticket de caisse, kwitantie, recibo, ricevuta,
    scontrino, *bestatigung, *bevestiging, confirmation, confirmacion, conferma, confirmacao,
    justificatif, votre note, kassenzettel, e-?bon, bonnetje, bon (?:van|von), (?:dein|ihr) bon,
    su ticket, ticket de venta, kasticket, quittance, tique,
    ticket (?:digital|dematerialise|electronico), kassaticket, kassastrook,
    (?:je|uw) rekening (?:bij|van), (?:rit|taxi|parkeer|tank|aankoop|betaal)bon,
    note de (?:course|taxi|restaurant), fiche de (?:caisse|course), ^ticket d[eu], toegangsbewijzen,
    (?:zahlungs|kauf)nachweis, verkoopbon, barverkauf, nota de venta
""")
CREDIT_NOTE = phrases("""
    credit (?:note|memo), refund (?:receipt|confirmation), gutschrift, stornorechnung,
    rechnungskorrektur, avoir, facture d'avoir, credit(?:nota|factuur), factura rectificativa,
    nota d[ei] (?:credito|abono), note de credit
""")
# Links at the top of a shop's mail that look like a quote's title.
MENU = phrases("*angebote, quotes")
SETTLED = phrases("""
    paid (?:by|with|in full|on), (?:bereits|dankend) (?:bezahlt|erhalten|beglichen),
    bezahlt (?:mit|per|am), acquittee, (?:regle|paye)e?s? (?:par|le|en ligne), voldaan, afgerekend,
    reeds (?:betaald|voldaan), betaald (?:met|via|op), pagad[oa] (?:con|el), pagat[oa] (?:con|il),
    pag[oa] (?:com|em), (?:per|mit|via|met|online) (?:[a-z-]+ )?(?:bezahlt|beglichen|betaald),
    (?:kartenzahlung|zahlung) erfolgt(?=[.\\n]|$),
    (?:pagad|abonad|cobrad)[oa] (?:en linea|online|mediante), (?<!wird )(?:abgebucht|eingezogen) am,
    (?<!wordt )(?:afgeschreven|geincasseerd) op, (?<!sera )(?:preleve|debite)e? le,
    (?:cobrad|cargad)[oa] el(?= \\d|\\t|:)
""")
RENEWS_LATER = phrases("""
    will (?:be )?(?:auto-?|automatically )?renew*, is (?:set|due|about) to renew, verlangert sich,
    wird ~ verlangert, sera ~ (?:renouvele|reconduit)e?, wordt ~ verlengd, se renovara,
    si rinnovera, (?:sara|verra) rinnovat[oa], sera renovad[oa]
""")
THANKS = phrases("""
    thanks?, dank*, merci, bedankt, gracias, grazie, obrigad[oa], remercie*, agradec*
""")
ROUND_TRIP = phrases("""
    tickets?, flights?, trip, journey, booking, aller, billets?, vol, reis, retourtje, vlucht, tax
""")
# The shop will take the money itself, which it says only of what has been ordered.
COLLECTING = phrases("""
    ziehen ~ ein, buchen ~ ab, (?:wird|werden) ~ (?:abgebucht|eingezogen), incasseren,
    schrijven ~ af, word(?:t|en) ~ (?:afgeschreven|geincasseerd), via (?:domiciliering|incasso),
    ser(?:a|ont) (?:prelev|debit)ee?s?, (?:prelev|debit)erons,
    (?:pasa|gira)remos el (?:recibo|cargo), (?:carga|cobra)remos, se (?:cargara|cobrara|adeudara),
    will be (?:debited|collected)
""")
BANK = phrases("*bank*, banc[oa]*, banque, sparkasse, credit union, caisse, caixa, caja, *card")
# How a bank or a card's issuer speaks of a movement on the account that it keeps.
ALERT = phrases("""
    alerts?, (?:new|large|card|a|your) (?:\\S+ )?transaction (?:was|with|of|at|on|has),
    pending (?:authori[sz]ation|charge), (?:purchase|transaction) (?:was )?approved, withdrawal,
    deposit(?:ed)?(?= of| to| in), available (?:balance|credit), merchant(?: name)?(?=:|\\t|\\n),
    (?:recognize|recognise|make|authori[sz]e) this (?:transaction|charge|purchase),
    (?:card|account) ~ was (?:just )?used, member fdic, (?:online|mobile) banking,
    *umsatz(?:benachrichtigung|wecker)?, kontowecker, kontostand, geldeingang, kontobewegung*,
    alerte, (?:nouvelle )?operation, solde (?:disponible|de votre compte), af- en bijschrijving*,
    saldo (?:actual|disponible|disponibile|disponivel), (?:cargo|abono) (?:a|en) [ts]u cuenta,
    (?:fecha|hora|canal|datos) de (?:la )?operacion, operacion(?=:), cuenta (?:origen|destino),
    movimient?o, retiro, deposito, prelievo, banca (?:en linea|movil), operazione(?=:)
""")
