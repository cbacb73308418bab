"""The words of mail that has a shop and an amount, though no money moved.

Most are harmless alone, and count only in the combinations that `doubts.py` looks for.
"""

from . import phrases

NEGATION = phrases("""
    not, never, no(?![.:°]| ?[#\\d]| [a-z]+-?\\d), nothing, cannot, [a-z]+n't, nicht, nichts, kein*,
    aucun*, rien, n'a pu, n'avons pu, niet, niets, geen, sin, nada, ningun*, non, nessun*, nao,
    nenhum*, n(?:e |')(?:[a-z']+ )(?:[a-z']+ )?(?:[a-z']+ )?pas, pas (?:de|encore|pu|ete),
    toujours pas
""")
# What a payment or an order has been, when all went well.
OUTCOME = phrases("""
    received, work(?:ed)?, succeed*, authori[sz]ed, approved, accepted, completed?, finished,
    processed, charged, taken, collected, placed, go(?:ne)? through, eingegangen, erhalten,
    funktioniert, autorisiert, genehmigt, freigegeben, akzeptiert, eingelost, abgeschlossen,
    abgeschickt, durchgefuhrt, ausgefuhrt, belastet, abgebucht, geklappt, beglichen, recu, reglee?,
    fonctionne, autorisee?, acceptee?, finalisee?, validee?, debitee?, prelevee?, encaissee?,
    effectuee?, terminee?, honoree?, aboutir, ontvangen, binnengek*, goedgekeurd, geaccepteerd,
    voltooid, afgerond, afgerekend, geplaatst, verwerkt, afgeschreven, gelukt, voldaan, doorgegaan,
    recibido, funcionado, autoriz(?:ad[oa]|o), acept(?:ad[oa]|o), completad[oa], terminad[oa],
    finalizad[oa], cobrad[oa], cargad[oa], procesad[oa], tramitad[oa], cargo, consta, ricevuto,
    funzionato, autorizzat[oa], completat[oa], conclus[oa], addebit[oa]*, concluid[oa],
    processad[oa], efetuad[oa], durchgegangen, zustande, innen, incasseren, door(?=$), conseguido,
    logrado, passee?, reussi
""")
MONEY = phrases("""
    pay*, paid, charg*, bank, card, funds, money, debit*, *zahlung*, *bezahl*, *karte, lastschrift*,
    abbuch*, geld, betrag, paiement, prelev*, banque, carte, montant, *betal*, betaal*, incass*,
    *kaart, bedrag, afschrijv*, pago, cobr*, cargo, banco, entidad, tarjeta, importe, operacion,
    transa[ck]*, pagamento, banca, carta, cartao, tikkie, bizum, twint, wero, gepind, regle*
""")
# Said of a card or a debit that does not pay.
SETBACK = phrases("""
    turned down, expired, reversed, bounced, blocked, abgelaufen, gesperrt, verweigert,
    zuruck(?:gegeben|gegangen|gewiesen), geplatzt, expiree?, bloquee?, refus*, rejet*, verlopen,
    afgewezen, geblokkeerd, terugge(?:draaid|boekt), caducad[oa], bloquead[oa], rechaz*, scadut[oa],
    expirad[oa], tried, attempted, unfortunately, no longer valid, versucht, leider, erfolglos,
    schlug ~ fehl, tente, essaye, tentative, malheureusement, en vain, sans succes, probeerden,
    geprobeerd, helaas, weiger*, intentado, intentamos, lamenta*, sin exito, insuficientes?,
    provato, tentato, purtroppo, tentamos, infelizmente, misgegaan, ging ~ mis,
    fout(?:gegaan|melding), schiefge*, fehler, declin*, fallo, error, une erreur
""")
REMINDING = phrases("""
    remind*, overdue, still (?:unpaid|open|due), *erinner*, uberfallig, noch offen, rappelons,
    sauf erreur, reste (?:due?|impayee?), *herinner*, nog open, achterstallig*, recordamos,
    sigue (?:sin|pendiente), vencid[oa], ricordiamo, lembramos
""")
NOT_YET = phrases("""
    until, before, bis(?! heute| jetzt), bevor, vor, erst, avant, jusqu*, tant que,
    tot(?! op heden| nu toe), totdat, voordat, hasta, antes, fino, finche, prima, ate, again,
    erneut, yourself, need, needed, mussen, musst, brauch*, notig, hoef*, tienes? que, necesari[oa],
    besoin, a faire, extra, additional, further, weitere*, zusatzlich*, supplementaire*, adicional*
""")
UPDATE_PAYMENT = phrases("""
    please update your (?:card|payment|billing), action (?:needed|required), try again, retry,
    aktualisier* ~ zahlungs*, erneut versuchen, mett* a jour ~ (?:carte|paiement), reessaye[rz],
    action requise, werk ~ betaalgegevens bij, probeer ~ opnieuw, actie vereist, betaal alsnog,
    actuali[zc]* ~ (?:tarjeta|pago), intent* de nuevo, volve* a intentar*, vuelv* a intentar*,
    aggiorna ~ (?:carta|pagamento), riprova, atualiz* ~ (?:cartao|pagamento), tente novamente
""")
CALLED_OFF = phrases("""
    (?:has been|was) cancel+ed, (?:order|account) ~ on hold, wurde (?:[a-z]+ )?storniert,
    a ete annulee?, is (?:[a-z]+ )?(?:geannuleerd|vervallen), sin efecto, stato annullato,
    (?:ha sido|se ha|hemos|queda|quedado|foi) (?:cancel|anul)ad[oa]
""")
# In a subject: something is unfinished, unpaid or wrong.
UNSETTLED = phrases("""
    pending, awaiting, waiting, unpaid, outstanding, on hold, suspended, paused, problem*, issue,
    trouble, wrong, oops, (?:almost|nearly) (?:done|complete|yours), still open, ausstehend*,
    offene?[rn]?, unbezahlt*, wartet auf (?:die |deine |ihre )?zahlung, pausiert, gesperrt, schief*,
    fehler, fast (?:geschafft|fertig), unvollstandig*,
    en attente(?! d'expedition| de livraison| de retrait), suspendue?, souci, incident, erreur,
    oups, presque(?! chez| arrive), inachevee?, incomplete?, wacht op betaling, openstaand*,
    nog open, onbetaald*, gepauzeerd, opgeschort, probleem, mis, fout, oeps,
    bijna (?:rond|klaar|van jou), pendientes?(?! de (?:envio|entrega|recog)), impag*, suspendid[oa],
    en espera, incidencia, error, casi(?! en casa| llega), incomplet[oa], sigue abiert[oa],
    in sospeso, sospes[oa], pendente, defaut, fallo, storung, storing, en suspens
""")
# The page asks for a decision, or says how long its price holds.
PROPOSAL = phrases("""
    go ahead, to (?:accept|proceed), valid for, proposed, indicative, gebunden, freibleibend*,
    unverbindlich*, (?:auf|uber) (?:ihren|deinen) auftrag, beauftrag*, ihre anfrage,
    voraussichtliche kosten, valable (?:[a-z\\d]+ )(?:jours|mois|semaines), validite, votre accord,
    votre demande, a titre indicatif, previsionnel*, akkoord(?! gegaan), vrijblijvend*,
    (?:dagen|weken|maand) geldig, uw aanvraag, indicatie*, validez(?! fiscal),
    valid[oa] (?:durante|por), conforme, aceptacion, orientativ[oa], (?:su|tu) solicitud, validita,
    validade, (?:ware|waren) zu (?:machen|tun|tauschen), mussten? ~ (?:tauschen|ersetzen|erneuern),
    zou ~ moeten, habria que, faudrait,
    (?:fur|voor) (?:ihr|dein|uw|je) (?:interesse|belangstelling), (?:deine|je) (?:anfrage|aanvraag),
    por (?:su|tu) (?:interes|consulta), votre interet, a prevoir, your (?:enquiry|inquiry),
    if you(?:'re| are) happy, (?:wenn|falls) sie einverstanden, si cela vous convient,
    si vous etes d'accord, als (?:dit|dat) (?:u|je) schikt, si (?:le|te) (?:parece bien|conviene)
""")
# The page asks for the step that would make it a purchase.
LAST_STEP = phrases("""
    left off, one (?:more )?(?:step|click), place (?:your |my )?order, pay now, nur noch ein*,
    jetzt (?:be)?zahlen, plus qu*, passe[rz]? (?:ma |votre )?commande, nog (?:een stap|maar een),
    afrekenen, (?:un|ultimo) paso, tramitar (?:el |mi |tu )?pedido, hasta que confirmes,
    provisional, continuar con (?:la|tu) compra, verder met bestellen
""")
# However a failure is put, the way out is to pay once more, or by other means.
OTHER_MEANS = phrases("""
    (?:another|different|new|fresh|other|valid|alternative) (?:[a-z]+ )?(?:card|payment|way to pay),
    (?:andere|neue|gultige|alternative)[mnrs]? (?:*karte|zahl*|bezahl*|bankverbindung),
    (?:autre|nouvelle|nouveau) (?:carte|moyen|mode de (?:paiement|reglement)),
    (?:andere?|nieuwe?|geldige?) (?:*kaart|creditcard|betaal*|rekening*),
    (?:otr|nuev)[oa] (?:tarjeta|(?:metodo|medio|forma) de pago),
    (?:altr|nuov|outr|nov)[oa] (?:carta|cartao|(?:metodo|meio) d[ei] pag*),
    (?:check|review) your (?:card|payment), (?:pruf|uberpruf)* ~ (?:karte|zahlungs*),
    verifie[rz] ~ (?:carte|paiement), controleer ~ (?:kaart|betaalgegevens),
    (?:revis|comprueb)[ae] ~ (?:tarjeta|pago),
    (?:redo|repeat|restart|resubmit|complete) (?:the |your )?payment,
    zahlung (?:nachholen|wiederholen|abschliesen|erneut [a-z]+en),
    (?:relance|refai|recommence|finalise)* (?:le|votre) (?:paiement|reglement),
    betaling (?:overdoen|opnieuw|afronden), (?:repetir|repite|completar?|reintentar?) el pago
""")
# The shop does nothing until the reader has.
AWAITS_READER = phrases("""
    (?:one|a single) (?:tap|click), (?:let (?:us|me) know|tell us|confirm|decide) (?:by|whether),
    green light, the nod, draft order, ein(?:em)? klick, grunes licht, entwurf, freigabe,
    un (?:seul )?clic, feu vert, brouillon, een (?:klik|tik), groen licht, seintje,
    un (?:solo )?(?:clic|toque), luz verde, borrador, visto bueno
""")
# "Say so, and we will." An order's confirmation makes promises too.
PROMISE = phrases("""
    (?:and|then) (?:we|i)(?:'ll| will| can), (?:are|is) yours, dann [a-z]+n wir, und wir [a-z]+n,
    et nous [a-z]+ons, dan [a-z]+n (?:we|wij), en (?:we|wij) [a-z]+n,
    y (?:te |se |le )?(?:l[oa]s?|nos) [a-z]+mos
""")
# In a subject: an earlier order is offered once more.
REORDER = phrases("""
    (?:same|order|buy)(?: it)? again, re-?order, running low, nachbestell*, nachschub,
    (?:erneut|wieder|nochmal) (?:bestellen|kaufen), recommande[rz], commande[rz] a nouveau,
    opnieuw bestellen, bestel opnieuw, repit[ea], repetir, volver a (?:pedir|comprar), riordina
""")
# In a subject: what it calls an order may be a cart.
LEFT_BEHIND = phrases("""
    a?wait*, still, forg[eo]t*, left, miss*, wartet, warten, noch, vergessen, vermiss*, attend*,
    encore, toujours, oubli*, wacht*, nog, vergeten, mis[st]*, espera*, aun, todavia, sigue, olvid*,
    aspett*, ancora, dimentic*, ainda, esquec*
""")
TO_BOOK = phrases("book, buchen, termin, reserver, boeken, inplannen, reservar, prenotare")
DISCLAIMER = phrases("not a bill, keine rechnung, pas une facture, geen factuur, no es una factura")
