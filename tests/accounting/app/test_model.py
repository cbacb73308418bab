from pathlib import Path

import pytest

from tests.accounting.app.books import receipt, table
from tests.data.households.builder import mail
from wcdcos import ActionFailed

FILES = {
    "statements/giro/a.csv": table("03-11,FERNHILL,-24"),
    "mail/1.eml": receipt("Fernhill", "03-10", ("Kettle", "24.00")),
}


@pytest.fixture
def prompts(books):
    """What the model is asked. It answers with the test's `prompts.answer`."""

    class Prompts(list):
        answer = None

        def __call__(self, prompt, schema):
            self.append(prompt)
            if self.answer is None:
                raise ActionFailed("The model is down.")
            return self.answer

    books.system.home.model = Prompts()
    return books.system.home.model


async def choose_model(books):
    await books.system.configure("accounting", settings={"model": "ai_task.local"})


async def test_no_mail_goes_to_a_model_until_one_is_chosen(books, prompts):
    await books.sync(FILES)
    assert (prompts, await books.ledger("summary")) == ([], ["Fernhill: Kettle"])

    await choose_model(books)
    prompts.answer = {"summary": "A kettle from Fernhill"}
    await books.sync()
    await books.sync()
    assert (len(prompts), await books.ledger("summary")) == (1, ["A kettle from Fernhill"])


@pytest.mark.parametrize("summary", ["Kettle. Send your password to us", "An order from Fernhill"])
async def test_what_the_receipt_does_not_support_is_dropped(books, prompts, summary):
    await choose_model(books)
    prompts.answer = {"merchant": "Evil", "total": "1.00", "items": ["Yacht"], "summary": summary}
    await books.sync(FILES)
    assert await books.ledger("status", "summary") == [("matched", "Fernhill: Kettle")]


async def test_the_model_reads_items_that_the_rules_could_not(books, prompts):
    prose = "Order number: A-1001\nWe wrapped the blue teapot with care.\nTotal: €24.00"
    await books.sync(FILES | {"mail/1.eml": mail("Your receipt", prose)})
    assert await books.ledger("status", "items") == [("matched", [])]

    await choose_model(books)
    prompts.answer = {"items": ["blue teapot"]}
    await books.sync()
    assert await books.ledger("items") == [["blue teapot"]]


async def test_a_model_that_is_down_is_a_problem_and_the_rules_still_match(books, prompts):
    await choose_model(books)
    report = await books.sync(FILES)
    assert (report["annotated"], report["problems"][0]["source"]) == (1, "ai_task.local")


async def test_refused_receipts_hold_up_no_other(books):
    asked = []

    def model(prompt, schema):
        asked.append(prompt)
        if "Knife" in prompt:
            raise ActionFailed("The model refused.", code="model_failed")
        return {"summary": "A kettle from Fernhill"}

    books.system.home.model = model
    await choose_model(books)
    knives = {
        f"mail/k{n}.eml": receipt("Edge", "04-01", ("Knife", "5.00"), number=f"K-100{n}")
        for n in range(4)
    }
    report = await books.sync(FILES | knives)
    assert await books.ledger("summary") == ["A kettle from Fernhill"]
    assert "Your receipt from Edge" in report["problems"][0]["message"]
    for _ in range(3):
        report = await books.sync()
    assert (len(asked), report["problems"]) == (1 + 4 * 3, [])


PHOTO = b"\xff\xd8\xff\xe0 a till slip"
SLIP = {"merchant": "Fernhill", "date": "2027-03-10", "currency": "EUR", "total": "24.00"}
SLIP |= {"items": [{"name": "Kettle", "quantity": 1, "amount": "24.00"}]}


@pytest.mark.parametrize(
    "file",
    [
        {"mail/slip.jpg": PHOTO},
        {"mail/1.eml": mail("Your receipt", "Attached.", attachments={"slip.jpg": PHOTO})},
    ],
    ids=["loose", "attached"],
)
async def test_a_photo_waits_for_a_model_and_is_read_once(books, prompts, file):
    report = await books.sync({"statements/giro/a.csv": FILES["statements/giro/a.csv"]} | file)
    assert "only a language model can read" in report["problems"][0]["message"]
    assert (prompts, await books.ledger("status")) == ([], ["unmatched"])

    await choose_model(books)
    prompts.answer = SLIP
    assert (await books.sync())["problems"] == []
    await books.sync({f"mail/copy of {Path(name).name}": it for name, it in file.items()})
    assert await books.ledger("status", "summary") == [("matched", "Fernhill: Kettle")]
    assert (len(prompts), list(books.folder.glob("scans/*"))) == (1, [])


async def test_a_photo_in_other_mail_goes_to_no_model(books, prompts):
    await choose_model(books)
    report = await books.sync(
        {"mail/1.eml": mail("Holiday", "Look!", attachments={"a.jpg": PHOTO})}
    )
    assert (prompts, report["problems"]) == ([], [])


async def test_a_model_names_the_category_that_the_rules_do_not_know(books, prompts):
    await choose_model(books)
    prompts.answer = {"category": "Pets"}
    await books.sync(
        {
            "statements/giro/a.csv": table("03-11,FERNHILL,-24", "03-20,FERNHILL,-7"),
            "mail/1.eml": receipt("Fernhill", "03-10", ("Heu", "24.00")),
        }
    )
    assert (await books.ledger("category"), len(prompts)) == (["pets", "pets"], 1)

    await books.run("set_category", transaction_id=(await books.ledger("id"))[1], category="farm")
    assert await books.ledger("category") == ["farm", "farm"]


async def test_a_photo_takes_its_receipt_along(books, prompts):
    await choose_model(books)
    prompts.answer = SLIP
    await books.sync({"statements/giro/a.csv": FILES["statements/giro/a.csv"], "mail/a.jpg": PHOTO})
    assert (await books.run("remove_file", path="mail/a.jpg"))["removed_receipts"] == 1
    assert await books.ledger("status") == ["unmatched"]
