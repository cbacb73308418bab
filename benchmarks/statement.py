"""Sync large CSV statements in a real Home Assistant: processor time and bytes written."""

import datetime as dt
import random
from itertools import groupby

import psutil
from rig import parser_for, scratch, table

from wcdcos_tools.harness import HomeAssistant

FILES = "wcdcos/files/accounting"
SYLLABLES = ("ba", "del", "fin", "gor", "hu", "kel", "lom", "mar", "nor", "pil", "ros", "tav")
TRADES = ("Markt", "Apotheke", "Tankstelle", "Baeckerei", "Versand", "Stadtwerke", "Handel")
GIRO = (
    "Buchungstag;Wertstellung;Auftraggeber/Empfänger;Verwendungszweck;Kundenreferenz;Betrag (EUR)"
)
ADDED = 30


def payments(rows):
    """Ten a day to 150 shops. More rows begin with the same ones."""
    chance = random.Random(1)
    shops = ["".join(chance.sample(SYLLABLES, 3)).title() for _ in range(150)]
    for number in range(rows):
        day = dt.date(2018, 1, 1) + dt.timedelta(number // 10)
        yield number, day, chance.choice(shops), chance.randrange(100, 20_000) / 100


def plain(rows):
    lines = (
        f"{day},{shop.upper()} STORE {number % 97},-{amount:.2f},EUR"
        for number, day, shop, amount in payments(rows)
    )
    return {"statements/giro/all.csv": "\n".join(["Date,Description,Amount,Currency", *lines])}


def wordy(rows):
    """Three accounts of a German bank, newest first, with long texts, references and credits."""
    chance, accounts = random.Random(2), {"giro": [], "joint": [], "business": []}
    for number, day, shop, amount in payments(rows):
        text = (
            f"Rechnung {chance.randrange(10**9)} vom {day:%d.%m.%Y} Kundennummer "
            f"{chance.randrange(10**7)} Mandat M{chance.getrandbits(40):X} Vielen Dank"
        )
        figure = f"{amount if number % 10 == 0 else -amount:.2f}".replace(".", ",")
        name = f"{shop} {TRADES[len(shop) % 7]} GmbH"
        line = f"{day:%d.%m.%Y};{day:%d.%m.%Y};{name};{text};E2E{chance.getrandbits(64):X};{figure}"
        chance.choice([*accounts.values()]).append(line)
    return {f"statements/{it}/all.csv": "\n".join([GIRO, *accounts[it][::-1]]) for it in accounts}


def receipts(rows):
    """The plain statement, and a receipt for every tenth row."""
    mails = {
        f"mail/{number}.eml": (
            f"From: {shop} <mail@{shop.lower()}.example>\nSubject: Your order confirmation\n"
            f"Date: {day:%a, %d %b %Y} 12:00:00 +0000\nMessage-ID: <{number}@shop.example>\n\n"
            f"Order number: A{number + 10**6}\n1 x Lamp   EUR {amount:.2f}\nTotal: EUR {amount:.2f}"
        )
        for number, day, shop, amount in payments(rows)
        if number % 10 == 0
    }
    return plain(rows) | mails


def monthly(rows):
    """The plain statement, in a file for each month."""
    head, *lines = plain(rows)["statements/giro/all.csv"].splitlines()
    months = groupby(lines, lambda line: line[:7])
    return {f"statements/giro/{month}.csv": "\n".join([head, *own]) for month, own in months}


def french(rows):
    """One account, newest first, with the amounts in two columns, wages and some refunds."""
    chance, lines = random.Random(3), []
    for number, day, shop, amount in payments(rows):
        figure, card = f"{amount:.2f}".replace(".", ","), f"CARTE {chance.randrange(10**4):04}"
        if number % 300 == 0:
            cells = f";2{figure};VIR SEPA SALAIRE {day:%m/%Y} SOCIÉTÉ {SYLLABLES[1].upper()}"
        elif number % 40 == 0:
            cells = f";{figure};AVOIR {shop.upper()} {card}"
        elif number % 7 == 0:
            cells = f"{figure};;PRLV SEPA {shop.upper()} ÉCHÉANCE RUM {chance.getrandbits(60):X}"
        else:
            cells = f"{figure};;PAIEMENT CB {day:%d%m} {shop.upper()} LYON {card}"
        lines.append(f"{cells};{day:%d/%m/%Y}")
    return {"statements/courant/tout.csv": "\n".join(["Débit;Crédit;Libellé;Date", *lines[::-1]])}


SHAPES = {it.__name__: it for it in (plain, monthly, wordy, receipts, french)}


def used(ha):
    own, *workers = map(psutil.Process, (ha.process.pid, *ha.worker_pids()))
    in_workers = sum(sum(it.cpu_times()[:4]) for it in workers)
    return sum(own.cpu_times()[:4]), in_workers, own.io_counters().write_bytes / 1e6


def cost(ha, entry, files, export, **data):
    """Closing the database moves the rest of its log into the file, so that counts too."""
    # The first call installs the requirements, and each starts the worker.
    ha.call("wcdcos.run_accounting_find_receipts", response=True, timeout=600)
    ha.write_files({f"{FILES}/{path}": text for path, text in files.items()})
    before = used(ha)
    result = ha.call(f"wcdcos.run_accounting_{export}", data, response=True, timeout=600)["result"]
    own, workers, written = (now - then for now, then in zip(used(ha), before, strict=True))
    ha.rest("POST", f"/api/config/config_entries/entry/{entry}/reload")
    figures = own + workers, workers, written, used(ha)[2] - before[2]
    return result, [f"{it:.1f}" for it in figures]


def main():
    parser = parser_for(__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[20_000])
    parser.add_argument("--shape", choices=SHAPES, default="plain")
    options = parser.parse_args()
    results = []
    with scratch(options) as folder:
        for number, rows in enumerate(options.rows):
            first, longer = (SHAPES[options.shape](it) for it in (rows, rows + ADDED))
            changed = {path: text for path, text in longer.items() if text != first.get(path)}
            with HomeAssistant(folder / str(number)) as ha:
                ha.start()
                entry = ha.add_integration()
                for files, new in ((first, rows), (changed, ADDED)):
                    report, figures = cost(ha, entry, files, "sync")
                    assert (report["new_transactions"], report["problems"]) == (new, []), report
                    results.append([f"{new:,} new rows, {report['annotated']:,} matched", *figures])
                found, figures = cost(ha, entry, {}, "find_transactions", text="ba")
                assert found["total"]
                results.append(["The first search", *figures])
    table(("", "CPU (s)", "In the worker", "MB written", "With the checkpoint"), results)


if __name__ == "__main__":
    main()
