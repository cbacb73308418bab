from tests.accounting.app.books import receipt


async def test_archived_mail_is_found_and_not_fetched_again(books, mailbox):
    server, user = mailbox
    server.deliver(user, [receipt("Lamp Shop", "03-10", ("Lamp", "24.00"))])
    server.deliver(user, [receipt("Tea Shop", "03-11", ("Tea", "9.00"), number="B-2002")], "Ablage")

    async def downloaded():
        assert (await books.sync())["problems"] == []
        stored = await books.system.documents("accounting", "positions")
        return sum(size for it in stored for size in it.get("downloads", {}).values())

    before = await downloaded()
    with server.client(user) as client:
        client.select_folder("INBOX")
        client.move([1], "Ablage")

    # Only its headers are looked at.
    assert await downloaded() - before == 1000
    assert sorted(it["total"] for it in await books.system.documents("accounting", "receipts")) == [
        "24.00",
        "9.00",
    ]
