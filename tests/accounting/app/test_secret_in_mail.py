import base64
import re
import zlib

from .books import receipt


async def test_a_mail_that_quotes_the_password_costs_only_that_mail(books, mailbox, monkeypatch):
    server, user = mailbox
    vault = books.system.kernel._system.vault
    password, seal, answers = vault.secrets("accounting").popitem()[1], vault.seal, []
    # Records go when their job has succeeded.
    monkeypatch.setattr(vault, "seal", lambda *given: answers.append(seal(*given)) or answers[-1])
    quoting = receipt("Mail Host", "03-09", (f"Plan with password {password}", "5.00"))
    others = [
        receipt(shop, "03-10", ("Thing", "24.00"), number=number)
        for shop, number in (("Lamp Shop", "B-2002"), ("Tea Shop", "C-3003"))
    ]
    server.deliver(user, [others[0], quoting, others[1]])

    [problem] = (await books.sync())["problems"]

    assert "One mail or row was left out" in problem["message"]
    for collection in ("receipts", "receipt_texts"):
        assert len(await books.system.documents("accounting", collection)) == 2
    stored = b"".join(it.read_bytes() for it in books.system.folder.glob("wcdcos.db*"))
    assert password.encode() not in stored
    packed = re.findall(r'"value":"(eF[^"]+)"', " ".join(answers))
    unpacked = b"".join(zlib.decompress(base64.b64decode(it)) for it in packed)
    assert unpacked
    assert password.encode() not in unpacked + " ".join(answers).encode()
    assert (await books.sync())["problems"] == []
