"""Column headings that banks use, by role. Within a role, earlier ones are preferred."""

HEADINGS = {
    "date": """
        booking date, booked date, date booked, book date, booked on, booked at, posting date,
        posted date, post date, date posted, posted on, posted, clearing date, cleared date,
        settlement date, settled date, completed date, date completed, date processed,
        processed date, process date, processing date, entry date, accounting date, buchungstag,
        buchungsdatum, buchung, gebucht am, boekdatum, boekingsdatum, datum verrekening,
        verwerkingsdatum, date de comptabilisation, date comptable, date compta, fecha contable,
        f contable, data contabile, data registrazione, data lançamento, data de lançamento,
        bokföringsdatum, bokföringsdag, bokförd, bokført dato, bokført, bokføringsdato,
        bogføringsdato, bogført, kirjauspäivä, data księgowania, datum zaúčtování,
        dátum zaúčtovania, könyvelés dátuma, könyvelési dátum,
        date, datum, fecha, data, dato, päivämäärä, tarih, дата, ημερομηνία, 日付, 日期,
        kuupäev, datums, tanggal, 거래일자, 거래일시, 交易时间,
        transaction date, trans date, txn date, tran date, date of transaction, date time,
        date opération, date d'opération, date de l'opération, date op, fecha operación,
        fecha de operación, f operación, f operativa, data operazione, data movimento, data mov,
        transactiedatum, datum verrichting, uitvoeringsdatum, transaktionsdatum, transaktionsdag,
        transaksjonsdato, umsatzdatum, umsatztag, belegdatum, kaufdatum, abschlussdatum,
        data operacji, data transakcji, datum provedení, datum transakce, maksupäivä,
        işlem tarihi, дата операции, 取引日, 交易日期, purchase date, payment date, started date,
        created, created at, created on, timestamp, day, when""",
    "value_date": """
        value date, value dt, effective date, interest date, wertstellung, wertstellungstag, valuta,
        valutadatum, valutadag, wert, rentedatum, rentedato, date de valeur, date valeur,
        fecha valor, f valor, data valuta, data valor, data waluty, arvopäivä, értéknap""",
    "amount": """
        billing amount, billed amount, booked amount, zaúčtovaná částka, buchungsbetrag,
        amount, betrag, bedrag, montant, importe, importo, montante, monto, belopp, beløb, beløp,
        määrä, summa, kwota, částka, objem, suma, összeg, tutar, сумма, ποσό, 金額, 金额,
        transaction amount, amt, umsatz, transactiebedrag, kwota operacji, kwota transakcji,
        сумма операции, сумма в валюте счета, tranzakció összege, 交易金额, 入出金, jumlah,
        net amount, net, netto, gross, brutto, valor, value, cantidad, total,
        sum""",
    "debit": """
        debit, debits, debit amount, amount debit, debit amt, debited, withdrawal, withdrawals,
        withdrawal amount, withdrawal amt, money out, paid out, funds out, out, outflow, outgoing,
        spent, expense, expenses, charge, charges, dr, soll, belastung, ausgang, ausgaben,
        lastschrift, af, debet, débit, uit, cargo, cargos, debe, débito, addebiti, addebito, uscite,
        dare, uttag, ut, ut fra konto, uttak, hævet, obciążenia, wydatki, terhelés, расход, 出金,
        支出, 提出, 出金額, お引出し, 출금액""",
    "credit": """
        credit, credits, credit amount, amount credit, credit amt, credited, deposit, deposits,
        deposit amount, deposit amt, money in, paid in, funds in, in, inflow, incoming, received,
        income, lodgement, cr, haben, gutschrift, eingang, einnahmen, bij, crédit, abono, abonos,
        haber, ingreso, ingresos, crédito, accrediti, accredito, entrate, avere, insättning, inn,
        inn på konto, innskudd, indsat, uznania, wpływy, kredit, jóváírás, приход, 入金, 收入,
        存入, 入金額, お預入れ, 입금액""",
    "direction": """
        debit/credit, credit/debit, debit or credit, credit debit indicator, dr/cr, cr/dr, d/c, c/d,
        af bij, bij af, soll/haben, s/h, debet/credit, debet/kredit, d/k, direction, in/out, sens,
        sign, deebet/kreedit, balance impact, auswirkung auf guthaben""",
    "balance": """
        balance, running balance, running bal, closing balance, ledger balance, account balance,
        saldo, kontostand, solde, saldo na trn, saldo na mutatie, saldo nach buchung, zůstatek,
        zostatok, egyenleg, bakiye, остаток, 残高, 余额, 餘額, 잔액, guthaben, bal,
        available balance, disponible""",
    "fee": "fee, fees, gebühr, frais, comisión, poplatek",
    "currency": """
        account currency, billing currency, měna účtu, currency, currency code, ccy, curr, währung,
        whg, munt, muntsoort, devise, monnaie, monn, moneda, divisa, moeda, waluta, měna, valuutta,
        pénznem, deviza, valuuta, buchungswährung, валюта""",
    "original_amount": """
        original amount, foreign amount, amount foreign currency, foreign currency amount,
        foreign spend amount, local amount, orig amount, originalbetrag, ursprünglicher betrag,
        fremdwährungsbetrag, betrag fremdwährung, oorspr bedrag, oorspronkelijk bedrag,
        montant d'origine, montant original, importe original, původní částka,
        původní částka a měna""",
    "original_currency": """
        original currency, foreign currency, type foreign currency, local currency, orig currency,
        originalwährung, fremdwährung, oorspr munt, devise d'origine, moneda original,
        původní měna""",
    "description": """
        description, transaction description, buchungstext, naam/omschrijving, omschrijving,
        beschreibung, libellé, libellé opération, libellé de l'opération, concepto, descripción,
        descrizione, descrizione operazione, descrição, histórico, beskrivning, beskrivelse,
        forklaring, opis, opis operacji, opis transakcji, popis, selitys, leírás, açıklama,
        описание, 摘要, 說明, 적요, selgitus, részletek, keterangan, lançamento,
        tittel, otsikko, overskrift,
        narrative, narration, transaction details, details, particulars,
        transaction remarks, umsatztext, text, tekst, texte, rubrik, avisierungstext, intitulé,
        label, desc, detalle, movimiento, transaktion, transaction ref1, transaction""",
    "counterparty": """
        payee, payee name, merchant, merchant name, counterparty, counterparty name, partner name,
        beneficiary, recipient, vendor, other party, auftraggeber/empfänger, empfänger,
        auftraggeber/begünstigter, begünstigter/auftraggeber, begünstigter/zahlungspflichtiger,
        empfänger/auftraggeber, zahlungsempfänger, zahlungsempfänger*in, name zahlungsbeteiligter,
        partnername, händler, naam tegenpartij, tegenpartij, handelaar, bénéficiaire, contrepartie,
        commerçant, beneficiario, comercio, mottagare, mottaker, saaja/maksaja, odbiorca,
        nadawca/odbiorca, dane kontrahenta, název protiúčtu, tegenrekeninghouder, saaja/maksja,
        partner neve, beneficiary/payer, saajan nimi, name, naam, nom, nombre, namn, navn""",
    "payer": """
        payer, zahlungspflichtige*r, zahlungspflichtiger, auftraggeber, avsändare, avsender,
        afsender, maksaja""",
    "memo": """
        memo, verwendungszweck, vwz, mededeling, mededelingen, vrije mededeling, payment reference,
        remittance information, purpose, reason, message, communication, motif, causale, tytuł,
        zpráva, zpráva pro příjemce, meddelande, melding, viesti, közlemény, original description,
        extended details, additional information, notes, note, notiz, comment, comentario,
        detalhes, observaciones,
        toelichting, poznámka, remarks, transaction ref2, transaction ref3""",
    "reference": """
        reference, ref, reference number, reference no, ref no, check number, cheque number,
        check no, cheque no, check #, check or slip #, referenz, kundenreferenz, mandatsreferenz,
        sepa reference, end to end id, betalingskenmerk, kenmerk, référence, referencia, referens,
        riferimento, viite, viitenumero, vs, variabilní symbol, invoice number""",
    "id": """
        transaction id, trans id, fitid, unique id, id, transaction number, n° de transaction,
        id transakce, id pohybu, transaktions-id, transaktions-nr, transaktionscode, volgnr,
        arkistointitunnus""",
    "status": """
        status, state, posting status, transaction status, statut, état, estado, stato, stav,
        info""",
    "type": """
        type, transaction type, tran type, typ, umsatzart, umsatztyp, buchungsart, vorgang,
        posting text, betaalwijze, mutatiesoort, tipo, transaktionstyp, typ transakce,
        type d'opération""",
    "account": """
        auftragskonto, iban auftragskonto, iban/bban, posted account, own account, account,
        account name, rekening, konto, compte, cuenta, conto""",
    # Some banks put the other party's number under these.
    "account_number": """
        account number, account no, account #, kontonummer, iban, rekeningnummer, numéro de compte,
        číslo účtu, produit""",
    "other": """
        time, uhrzeit, category, kategorie, categorie, categoría, exchange rate, rate, koers, kurs,
        quantity, points, tax, vat, sort code, blz, bic, year, month, due date, statement date""",
}

# For headings that are not listed: the first pattern found in one decides its role.
HEADING_PATTERNS = (
    ("other", r"update|mandat|\bdue\b|expir|export|statement|rate\b|limit|\btax\b|\bvat\b"),
    ("value_date", r"(date|datum|fecha|data\b).*(valu|valeur|valor)|(valu|wertst).*(date|datum)"),
    ("date", r"date\b|datum|\bfecha|^data\b|dato\b|buchungstag"),
    ("balance", r"balance|saldo|\bsolde\b|kontostand"),
    ("original_currency", r"(orig|foreign|fremd).*(currency|wahrung)$"),
    ("original_amount", r"(orig|foreign|fremd|local).*(amount|betrag)|amount.*(orig|foreign)"),
    ("fee", r"\bfees?\b|gebuhr|commission"),
    ("direction", r"\bdebit.*\bcredit|\bcredit.*\bdebit|\bsoll.*haben"),
    ("counterparty", r"(creditor|debtor|counterparty|merchant|payee).*name|^payee|^empfanger\b"),
    ("debit", r"\b(debits?|withdrawals?|belastung|money out|paid out|utta[kg]|addebit[io])\b"),
    ("credit", r"\b(credits?|deposits?|gutschrift|money in|paid in)\b(?! card)"),
    ("credit", r"\b(innskudd|insattning|accredit[io])\b"),
    ("amount", r"amount|betrag|bedrag|montant|\bimport[eo]\b|belopp|kwota|castka"),
    ("description", r"descri|omschrijving|libelle|concepto|narrat|buchungstext"),
    ("memo", r"verwendungszweck|\bmemo\b|mededeling"),
)
