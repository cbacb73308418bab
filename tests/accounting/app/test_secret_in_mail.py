from .books import receipt


async def test_a_mail_that_quotes_the_password_costs_only_that_mail(books, mailbox):
    server, user = mailbox
    password = books.system.kernel._system.vault.secrets("accounting").popitem()[1]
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
    assert (await books.sync())["problems"] == []
