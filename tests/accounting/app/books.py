"""The accounting app on a real kernel, as a user handles it."""

import json
import shutil
from pathlib import Path

from tests.data.households.builder import mail
from wcdcos.testing.integration import kernel_module

connections = kernel_module("apps.connections")

ROOT = Path(__file__).parents[3]
APP = ROOT / "custom_components/wcdcos/apps/accounting"
EXAMPLE = ROOT / "examples/household"
TRUTH = json.loads((ROOT / "tests/data/households/example/truth.json").read_text())["transactions"]


def table(*rows, header="Date,Description,Amount,Currency"):
    """A CSV statement from rows such as `03-11,Cafe,-4.20`, in 2027 and in euros."""
    return "\n".join([header, *(f"2027-{row},EUR" for row in rows)]) + "\n"


def ofx(*rows, ids=None, account="4711"):
    """The same rows as OFX."""
    entries = [
        f"<STMTTRN><DTPOSTED>2027{day.replace('-', '')}<TRNAMT>{amount}<FITID>{id}<NAME>{text}"
        "</STMTTRN>"
        for row, id in zip(rows, ids or range(len(rows)), strict=True)
        for day, text, amount in [row.split(",")]
    ]
    head = f"<OFX><STMTRS><CURDEF>EUR<BANKACCTFROM><ACCTID>{account}</BANKACCTFROM><BANKTRANLIST>"
    return "\n".join([head, *entries, "</BANKTRANLIST></STMTRS></OFX>"])


def receipt(shop, day, *items, number="A-1001", subject=None, currency="€", **options):
    """A shop's receipt for items such as `("Kettle", "24.00")`. Its Message-ID has its number."""
    total = sum(round(float(price) * 100) for _, price in items) / 100
    lines = [f"Thank you for your order.\nOrder number: {number}\n"]
    lines += [f"1 x {name}    {currency}{price}" for name, price in items]
    lines.append(f"\nTotal: {currency}{total:.2f}\nPaid by Visa ending in 4242")
    options.setdefault("headers", {"Message-ID": f"<{number}@shop.example>"})
    return mail(
        subject or f"Your receipt from {shop}",
        "\n".join(lines),
        sender=f"{shop} <orders@{shop.replace(' ', '').lower()}.example>",
        sent=f"2027-{day}",
        **options,
    )


class Books:
    def __init__(self, system):
        self.system = system
        self.folder = system.folder / "files/accounting"
        self._connections = {}

    async def connect(self, kind, values, secrets):
        """Hand the app a connection that is named after its kind, as Home Assistant would."""
        made = connections.Connection(kind, "accounting", kind, kind, values, secrets)
        self._connections[kind] = made
        given = self._connections.values()
        await self.system.configure(
            "accounting",
            {name: value for it in given for name, value in it.named_secrets().items()},
            {connections.SETTING: [it.for_app() for it in given]},
        )

    async def connect_simplefin(self, bank):
        await self.connect("simplefin", {}, {"access_url": bank.access_url})

    async def connect_mailbox(self, server, user, password=None):
        values = {"host": server.host, "port": server.port, "username": user, "folders": ["INBOX"]}
        values["certificate"] = server.certificate
        await self.connect("imap", values, {"password": password or server.password})

    async def drop(self, path, content):
        """Put a file in the folder, and let the watcher notice."""
        self.put(path, content)
        await self.system.kernel.files_changed("accounting", [path])
        await self.system.settle()

    def put(self, path, content):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)

    def put_example(self):
        for name in ("statements", "mail"):
            shutil.copytree(EXAMPLE / name, self.folder / name)

    async def run(self, export, **arguments):
        return await self.system.run(f"accounting.{export}", **arguments)

    async def sync(self, files=None):
        for path, content in (files or {}).items():
            self.put(path, content)
        return await self.run("sync")

    async def upload(self, name, content, account, **options):
        self.put(f"uploads/{name}", content)
        return await self.run("import_file", path=f"uploads/{name}", account=account, **options)

    async def note(self, transaction, note):
        await self.run("edit_transaction", transaction_id=transaction["id"], note=note)

    async def ledger(self, *fields):
        """The transactions in order, or just some of their fields."""
        found = await self.system.documents("accounting", "transactions", order_by="date,id")
        if len(fields) == 1:
            return [it[fields[0]] for it in found]
        return [tuple(it[name] for name in fields) for it in found] if fields else found

    async def only(self, description):
        [found] = [it for it in await self.ledger() if description in it["description"]]
        return found

    async def jobs(self, function):
        listed = await self.system.call("jobs.list", function=f"accounting.{function}", limit=1000)
        return listed["jobs"]
