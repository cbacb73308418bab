"""The labels of a receipt's fields and columns."""

from . import phrases

NUMBER = phrases("""
    vorgang, *(?:koop|kauf|ticket|zahlungs|betaal)-?(?:nummer|nr|code), purchase, achat, compra,
    acquisto, documento, code de retrait, transactie, transaktion, operacion, operazione, order,
    ordered, *bestatigung, *bevestiging, *referenz, avoir, pnr, ticket, retour*, invoice, inv,
    receipt, booking, confirmation, reservation, transaction, ref, reference, credit note,
    (?:bestell|auftrags|rechnungs|beleg|buchungs|vorgangs|bon)-?(?:nummer|nr|code), bestellung,
    auftrag, re-?nr, rg-?nr, rg, beleg, buchung, quittung, gutschrift, transaktions(?:code|nummer),
    verwendungszweck, commande, facture, fact, recu, dossier,
    (?:bestel|order|factuur|boekings|reserverings|transactie|bon)-?(?:nummer|nr|code), bestelling,
    factuur, boeking, (?:betalings)?kenmerk, referentie, mededeling, pedido, factura, fra, recibo,
    reserva, localizador, referencia, transaccion, ordine, fattura, fatt, ricevuta, prenotazione,
    riferimento, transazione, encomenda, fatura, transacao, (?:nota|declaratie)-?(?:nummer|nr),
    declaratie, justificatif, justificante, comprobante, betaalbewijs, aankoopbewijs, kwitantie,
    referte, *rechnung, liquidation, albaran, cde, orden, quittance, honoraires, kassenzeichen,
    reservierung*, reservering, communication, o\\.v\\.v, onder vermelding van, unter angabe,
    indicando, lieferschein, pakbon, leveringsbon, bon de livraison, opdracht, encargo,
    abhol(?:nummer|code), afhaalcode, codigo de recogida
""")
ORDER_NUMBER = phrases("""
    order*, booking*, bestel*, auftrag*, buchung*, commande, reserv*, boeking*, pedido, localizador,
    ordine, prenotazione, encomenda, transa[ck]*, purchase, *kauf*, aankoop*, achat, compra,
    acquisto, invoice, rechnung*, factu*, fattura
""")
# These stay the same from one purchase to the next.
STANDING_NUMBER = phrases("""
    tel*, phone, company, reg*, steuer*, kd, siret, kvk, customer, account, member*, mandat*,
    contract, item, product, sku, tracking, vat, tax, creditor, kunden*, client*, contrat*, klant*,
    machtiging*, article, articulo, produit, producto, art
""")
PAYMENT_DAY = phrases("""
    due, (?:order|invoice|payment|transaction|purchase|billing|issue) date, placed, paid, charged,
    debit*, collect*, ordered, pay by, autopay, check-?in, check-?out, anreise, abreise, arrivee,
    depart, aankomst, vertrek, llegada, salida, (?:bestell|rechnungs|kauf|zahlungs|beleg)datum,
    fallig*, zahlbar, abgebucht, abbuchung*, buchen, eingezogen, ziehen, einzug, bestellung vom,
    prelev*, echeance, paye*, regle*, commande du, date de (?:facture|commande),
    (?:factuur|bestel|order|verval|incasso)datum, afgeschreven, schrijven, incass*, betaald, rond,
    vencimiento, cargo, cargar*, cobr*, pagado, fecha de (?:factura|pedido|compra), scadenza,
    addebit*, pagato, vencimento, data limite, pago
""")
NEXT_TIME = phrases("""
    next, renews?, nachste*, prochaine?, volgende, proxim[oa], prossim[oa], siguiente
""")
DATE = phrases("date, dated, issued, *datum, vom, fecha, data, du, del")
CARD = phrases("""
    ending, ends, card, visa, mastercard, amex, maestro, endung, endet, endziffern, *karte, carte,
    terminant, finissant, eindig*, *kaart, terminad[oa], termina, acabad[oa], tarjeta, carta,
    terminante, cartao, final, cb, pinpas, betaalpas, bancontact, girocard, v ?pay, debit,
    creditcard
""")
SELLER = phrases("""
    recipient, empfanger, destinataire, ontvanger, destinatario, merchant, seller, sold by, vendor,
    paid to, payee, store, shop, restaurant, handler, verkaufer, verkauft von, verkauf durch,
    zahlungsempfanger, marchand, vendeur, vendu par, commercant, beneficiaire, verkoper,
    verkocht door, webwinkel, winkel, begunstigde, betaald aan, vendedor, vendido por, comercio,
    tienda, beneficiario, venditore, venduto da, esercente, negozio, comerciante, loja, ristorante,
    restaurante
""")
DEAL = phrases("""
    gesendet, gezahlt, bezahlt, envoye, overgemaakt, enviado, inviato, enviou, receipt, payment,
    paid, sent, order, purchase, invoice, refund, zahlung, beleg, quittung, bestellung, einkauf,
    kauf, rechnung, *erstattung, ruckzahlung, recu, paiement, paye, commande, achat, facture,
    remboursement, betaling, betaald, bestelling, aankoop, factuur, bon, terugbetaling, recibo,
    pago, pagado, pedido, compra, factura, reembolso, ricevuta, pagamento, pagato, ordine, acquisto,
    fattura, rimborso, pagou, encomenda, fatura
""")
ON_STATEMENT = phrases("""
    statements?, appears? as, shows? (?:up )?as, billed as, trading (?:as|name), operated by, dba,
    brand of, kontoauszug, *abrechnung, erscheint, marke der, betrieben von, releve, apparaitra,
    libelle, marque de, *afschrift, handelsnaam, onderdeel van, extracto, aparecera, marca de,
    estratto, apparira, marchio di, extrato, parent company, (?:maison|societe) mere, sous le nom,
    au nom de, mutter(?:gesellschaft|konzern|firma), unter dem namen, abbuchung ~ durch,
    moederbedrijf, onder de naam, op naam van, matriz, a nombre de, figurara, razon social,
    nombre comercial, raison sociale,
    (?:en|in|on|sur|op|auf) (?:tu|su|your|votre|je|uw|ihrem|deinem)
    (?:banco|bank*|cuenta|compte|rekening|konto),
    intitule, buchungstext, descriptor, belongs to, part of, gehort zu[mr]?, appartient,
    fait partie, hoort bij, behoort tot, pertenece, forma parte, *uittreksel, (?:ziet u|zie je),
    (?:le |te )?(?:vera|veras|aparece), vous verrez, you will see, you'll see, sehen sie, siehst du,
    figuran? como, figure sous, vermeld als, movimientos, enseigne, exploitee? par, editee? par,
    (?:gestionad|operad)[oa] por, (?:cargo|cobro) (?:lo|la) (?:realiza|hace|efectua),
    (?:afschrijving|incasso|betaling) (?:komt van|loopt via|verloopt via), merk van,
    (?:zahlung|abrechnung) (?:wickelt|ubernimmt), ein (?:shop|service) (?:der|von),
    (?:debit|prelevement) ~ effectue par, (?:rekening|creditcard|transactie)overzicht,
    umsatz(?:anzeige|ubersicht), extrait de compte, mentionnera, constara,
    resumen de (?:tu|su) tarjeta
""")
PAID_WITH = phrases("""
    paid (?:by|with|via|using|through), payment(?: method)?(?=:|\\t), (?:processed|powered) by,
    zahlungs(?:art|methode|weise), (?:bezahlt|zahlung) (?:mit|per|uber|via),
    (?:regle|paye)e? (?:par|via|avec), (?:mode|moyen) de (?:paiement|reglement),
    betaal(?:methode|wijze), betaald (?:met|via), (?:metodo|forma|modalita|meio) d[ei] pag*,
    (?:pagado|pagato|pago) (?:con|com|via|tramite|mediante)
""")
PAYMENT_SERVICE = phrases("""
    paypal, klarna, stripe, mollie, adyen, afterpay, riverty, clearpay, affirm, sumup, zettle,
    buckaroo, multisafepay, worldpay, payone, unzer, ratepay, redsys, satispay, nexi, scalapay,
    payplug, ifthenpay, eupago, gocardless, paddle, venmo, mercado ?pago
""")
LEGAL_FORM = phrases("""
    l\\.?l\\.?c, inc, incorporated, ltd, limited, corp, corporation, plc, llp, pty, gmbh, ug, ag,
    kg, ohg, gbr, e\\. ?k, e\\. ?v, s\\.?a\\.?r\\.?l, s\\.?a\\.?s\\.?u?, eurl, snc, b\\.?v, n\\.?v,
    v\\.?o\\.?f, bvba, s\\.?l\\.?u?, s\\.a, sa, s\\.?r\\.?l\\.?s?, s\\.p\\.a, lda, ltda, unipessoal,
    aps, sprl, scrl, s\\.? ?coop, c\\.b, e\\.u, scop
""")

# Alone in a row of sums, these label the subtotal.
GOODS = phrases("""
    items?, products?, goods, artikel, artikelen, produits?, articles?, producten, productos?,
    articulos?, prodotti, articoli, produtos, artigos, base
""")
COLUMN = phrases("pos, nr, no, ref, sku, code, vat, tax, mwst, ust, tva, btw, iva, einheit")
ITEM_COLUMN = phrases("""
    items?, description, products?, services?, details, artikel*, bezeichnung, beschreibung,
    produkte?, leistung*, position*, articles?, designation, produits?, libelle, prestations?,
    omschrijving, producten, beschrijving, articulos?, descripcion, productos?, concepto,
    articol[oi], descrizione, prodott[oi], artigos?, descricao, produtos?, designacao, *artikel,
    *artikelen, benaming, denominacion, intitule, werkzaamheden
""")
QUANTITY = phrases("""
    st, stuckzahl, qty, quantity, menge, anzahl, anz, stuck, stk, qte, quantite, aantal, stuks?,
    cantidad, cant, uds?, un, unidad(?:e|es|\\(es\\))?, quantita, q\\.?ta, pz, quantidade, qtde?,
    pcs?, pieces?, units?, unites?, unite\\(s\\), piece\\(s\\), stuk\\(s\\), exempla*, ejemplar*,
    eenheden, hoeveelheid, ex(?=\\.)
""")
PRICE = phrases("""
    [mc]m, [mc]l, gr, now, nu, jetzt, ahora, soit, prices?, unit, each, ea, per, rate, amount,
    total*, subtota*, *preis, betrag, summe, gesamt, je, prix, unitaire, p\\.?u, montant, *prijs,
    bedrag, totaal, precio, unitario, importe, prezzo, importo, preco, valor, ttc, ht, brutto,
    netto, at, zu, x, a, de, eur, usd, gbp, lbs?, kg, oz, psch, pauschal, pausch, std, uur, uren,
    horas?, heures?, hrs?, hours?, line, linea, ligne, regeltotaal, zeilensumme
""")
# Lines under an item that describe it.
DETAIL = phrases("""
    sku, (?:item|art|artikel|product)[-. ]?[-. ]?(?:#|no|nr|nummer|number|code), ref, ean, isbn,
    asin, size, colou?r, sold by, seller, condition, serial*, notes?, in stock, backordered, grose,
    grosse, farbe, verkauf*, lieferzeit, seriennummer, taille, couleur, vendu par, maat, kleur,
    verkoper, verkoop door, renews, report a problem, verkocht door, levertijd, serienummer, talla,
    vendido por, taglia, colore, venduto da, cod, codice, code, n° de articulo, codigo, tamanho,
    cor, referencia, reference, referentie, coloris, variante?, uitvoering, code article,
    codigo de articulo, lieferbar in, sofort lieferbar, op voorraad, en stock
""")
# Lines that start with one of these are about the order, not about a thing in it.
ABOUT_ORDER = phrases("""
    manage, download, learn, click, see, write a, price, breakdown, desglose, hi, hello, hey, dear,
    thanks?, your?, we, here, order*, invoice, receipt, date, ship*, deliver*, arriv*,
    bill(?:ed|ing)?, payment, paid, view, track*, summary, how, in this, what, status, estimated,
    hallo, guten, liebe[r]?, sehr, vielen, danke, ihre?, deine?, wir, bestell*, rechnung*, liefer*,
    auftrag*, zahlung*, datum, kunden*, folgende*, ubersicht, bonjour, chere?, merci, votre, vos,
    nous, voici, commande, facture, livraison, recapitulatif, adresse, paiement, beste, hoi,
    geachte, bedankt, je, jouw, uw, dit, bestel*, factuur*, bezorg*, overzicht, betaal*, klant*,
    hola, estimad[oa], gracias, tus?, su, hemos, pedido, factura, fecha, resumen, detalles?,
    entrega, direccion, ciao, gentile, buongiorno, grazie, il tuo, ecco, ordine, fattura, riepilogo,
    dettagli*, consegna, indirizzo, ola, car[oa], obrigad[oa], a sua, o seu, encomenda, fatura,
    resumo, morada, n°, nr, numero
""")
RECOMMENDED = phrases("""
    (?:may|might) (?:also )?like, also (?:bought|viewed|love), recommend*, (?:just|picked) for you,
    complete the look, goes well with, popular, trending, auch gefallen, kauften auch, empfehl*,
    auch interessieren, passend dazu, dazu passt, aimerez, pourrai* ~ plaire, recommand*,
    ont (?:aussi|egalement) achete, ook (?:lekker|leuk|interessant|iets), aanbevolen, aanraders,
    anderen (?:kochten|bekeken), tambien te, te (?:puede|podria) (?:interesar|gustar), recomend*,
    potrebbe* ~ (?:piacer|interessar)*, consigliat*, tambem (?:pode|podera|vai) gostar,
    coups? de c.ur, vous aimerez, completa tu (?:compra|look), otros clientes, vaak samen,
    (?:keep|continue) shopping(?= [a-z]), bought together, misschien ook, andere kunden,
    frequently bought, customers also
""")
LATER_DAY = phrases("""
    due, deliver*, ship*, fallig*, liefer*, leistung*, echeance, livraison, verval*, lever*,
    vencim*, entrega, scadenza, consegna, limite
""")
# Capitalised words that follow "paid to" or "paid with" and are nobody's name.
NOT_A_NAME = phrases("""
    january, february, march, april, may, june, july, august, september, october, november,
    december, jan, feb, mar, apr, jun, jul, aug, sept?, oct, nov, dec, januar, februar, marz, mai,
    juni, juli, oktober, dezember, (?:mon|tues|wednes|thurs|fri|satur|sun)day, hohe, eur, usd, gbp,
    chf, credit, debit, gift, cash, bank, instructions?, notes?, mitteilung, hinweise?, message,
    lastschrift, sepa, vorkasse, uberweisung, ideal, bancontact, virement, transferencia, bonifico,
    apple pay, google pay, page, seite, pagina, tax, simplified, duplicate, copy, iban, bic
""")
# Rows named like this do not say which journey, show or stay they are for.
FARE = phrases("""
    nonref*, non-refundable, economy,
    airfare, bags?, baggage, charges, adults?, child*, seniors?, students?, fare, tickets?,
    admission, seats?, nights?, room, trip, standard, base, general, erwachsene*, kind(?:er)?,
    *preis, *ticket, *karten?, nachte?, *zimmer, parkett, adultes?, enfants?, tarif*, billets?,
    places?, nuits?, chambre, course, volwassen*, kaart*, nachten, *prijs, adult[oia]s?, ninos?,
    entradas?, billetes?, noches?, habitacion, bigliett[oi], intero, ridotto, nott[ei], bilhetes?,
    noites?, viaje, corsa, viagem, *plaats(?:en)?, *platz, *platze, rang, kategorie, categorie,
    fosse, debout, balcon, butacas?, pista, grada
""")
ANY_NUMBER = phrases("n°, no\\.(?= ), nr, n\\.°, number, nummer, numero, nota")
TRANSFER = phrases("""
    transfer, uberweis*, virement, virer, over(?:maken|schrijv*|boek*), transferencia, ingres*,
    bonifico
""")
HELP = phrases("""
    questions?, contact*, unsubscribe, cancel*, returns?, track*, review, fragen, hilfe, helfen,
    kontakt*, kundig*, abmeld*, aide*, resili*, desinscri*, vragen, help*, opzeg*, afmeld*, retour*,
    dudas?, preguntas?, ayud*, baja, devol*, domande, duvidas?
""")
# Fields whose value is the thing bought.
PRODUCT = phrases("""
    (?:item|product|plan|event|property|hotel)(?: name| title| description)?, description,
    for, subscription, membership, service, tickets?, show, film,
    movie, room(?: type)?, route, course,
    title, accommodation, returned(?: items?)?, artikel*, produkt*, bezeichnung, beschreibung,
    tarif, abo*, mitgliedschaft, leistung, veranstaltung, vorstellung, zimmer, strecke, verbindung,
    kurs, paket, unterkunft, titel, article, produit, designation, formule, forfait, offre,
    billets?, spectacle, evenement, chambre, trajet, cours, titre, hebergement, prestation,
    omschrijving, betreft, lidmaatschap, pakket, voorstelling, kamer, traject, cursus, articulo,
    producto, descripcion, concepto, suscripcion, tarifa, servicio, entradas?, evento, espectaculo,
    pelicula, obra, curso, titulo, habitacion, trayecto, alojamiento, articolo, prodotto,
    descrizione, piano, abbonamento, offerta, servizio, spettacolo, camera, tratta, artigo, produto,
    descricao, plano, assinatura, servico, quarto, what, was, wat, wofur, waarvoor, toegang,
    hinfahrt, traversee, eintritt, overtocht, ticketart, soort abonnement, articulos? devueltos?
""")
LIST_HEADING = phrases("""
    items?, products?, ordered, bought, contents, artikel*, produkte?, bestellt, inhalt, retoure,
    articles?, produits?, contenu, producten, besteld, inhoud, articulos?, productos?, contenido,
    articol[oi], prodott[oi], artigos?, produtos?, package, parcel, paket, colis, pakket, caja,
    paquete, pacco
""")
PLAN = phrases("""
    plan, subscription, membership, *abo, *abonnement, mitgliedschaft, tarif[a]?, forfait, formule,
    offre, lidmaatschap, suscripcion, abono, abbonamento, piano, offerta, assinatura, plano,
    mensalidade
""")
TRAVEL = phrases("""
    flights?, airlines?, train, bus, coach, ferry, e?-?tickets?, passengers?, travell?er*, flug*,
    zug, klasse, *fahrt, fahrkarte, reisende*, erwachsene*, vols?,
    billets?, passagers?, vlucht*, trein,
    reis, vuelos?, tren, viaje*, billetes?, volo, treno, bigliett[oi], voo, bilhetes?, adult*
""")
END_OF_TRIP = phrases("""
    from, to, depart*, arriv*, origin, origen?, destin*, von, nach, abfahrt, ankunft, van, naar,
    vertrek, aankomst, salida, llegada, partenza
""")
STOP = phrases(
    "pick-?up, drop-?off, start, end, stop, board*, gate, terminal, check[- ]?(?:in|out)"
)
NIGHTS = phrases("\\d\\d? (?:nights?|nachte?n?|ubernachtung*|nuit*|noches?|nott[ei]|noites?)")
CHECK_IN = phrases("check[- ]?in, anreise, arrivee, aankomst, entrada")
CHECK_OUT = phrases("check[- ]?out, abreise, depart, vertrek, salida")
FLIGHT = phrases("flights?, flug*, vols?, vlucht*, vuelos?, volo, voo")
PERIOD = phrases("""
    monthly, yearly, annual*, weekly, renews, monatlich, jahrlich, mensuel*, annuel*, maandelijks,
    jaarlijks, mensual, anual, mensile, mensal
""")
SENTENCE = phrases("""
    this, is, are, was, has, have, will, you, your, we, our, my, ist, sind, ihre?, deine?, wir, est,
    votre, vos, nous, je, jouw, uw, tu, su, tuo, seu
""")
PERSON = phrases("""
    (?:guest|passenger|travell?er|customer|driver|buyer)s?(?: names?| details)?, name,
    (?:bill|billed|ship|shipped|sent|deliver|sold) to, (?:billing|shipping|delivery) address
""")
HOUSE = phrases("(?:property|hotel|accommodation)(?: name)?, unterkunft, hebergement, alojamiento")
LODGING = phrases("""
    hotels?, motel, inn, resort, suites, hostel, hostal, lodge, apartments?, apartamentos?, b&b,
    guest ?house, pension, gasthof, ferienwohnung, auberge, albergo, pousada, villa, cabin, camping
""")
SEATS = phrases("""
    admission, seats?, row \\d+, (?:eintritts|kino|konzert)?karten,
    platze, reihe, kategorie, places,
    entradas, kaartjes, (?:your|je|ihre) tickets
""")
# As a name's last word, these make it the label of a field.
FIELD_LABEL = phrases("(?:price|cost|amount|value|number|id|date|preis|nummer|prix|precio)$")
NOTHING = phrases("none, n/a, keine?, aucune?, geen, ningun[oa]")
SECTION = phrases("(?:details|info|information|summary|policy|address|method|options?)$")
