"""Queries, against a plain Python model of them."""

import json
import operator
import random

import pytest

from wcdcos import Invalid

VALUES = [None, True, False, 0, 1, -2, 1.0, 2.5, 2**62, "", "1", "a", "ab", "B", "é", "it's", "[]"]
VALUES += [[], [1, "a"], [True, None, [1]], {"x": 1, "y": 2}, {"y": 2, "x": 1}, {"x": "a"}]
FIELDS = ["a", "b", "a.x"]
COMPARISONS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
ABSENT = object()


def value_of(document, field):
    for part in field.split("."):
        document = document.get(part, ABSENT) if isinstance(document, dict) else ABSENT
    return document


def kind(value):
    return float if type(value) is int else type(value)


def same(value, operand):
    value = None if value is ABSENT else value
    return kind(value) is kind(operand) and value == operand


def fits(value, test, operand):
    match test:
        case "eq" | "ne":
            return same(value, operand) == (test == "eq")
        case "in" | "not_in":
            return any(same(value, it) for it in operand) == (test == "in")
        case "exists":
            return (value is not ABSENT) == operand
        case "contains" if isinstance(value, list):
            return any(same(item, operand) for item in value)
        case "contains":
            return kind(value) is kind(operand) is str and operand in value
    return kind(value) is kind(operand) and COMPARISONS[test](value, operand)


def sort_key(value):
    if value is ABSENT or value is None:
        return 0, 0
    if isinstance(value, int | float):
        return 1, value
    return 2, value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def completed(document, defaults):
    others = {name: it["same_as"] for name, it in defaults.items() if it and kind(it) is dict}
    whole = {name: it for name, it in defaults.items() if name not in others} | document
    return {name: whole[it] for name, it in others.items() if kind(whole.get(it)) is str} | whole


def spelled(documents):
    return json.dumps([sorted(it.items()) for it in documents])


def random_test(dice):
    test = dice.choice([*COMPARISONS, "eq", "ne", "in", "not_in", "exists", "contains"])
    if test in COMPARISONS:
        return test, dice.choice([it for it in VALUES if kind(it) in (float, str)])
    if test in ("in", "not_in"):
        return test, dice.sample(VALUES, dice.randrange(6))
    return test, dice.random() < 0.5 if test == "exists" else dice.choice([*VALUES, [1]])


@pytest.mark.parametrize(
    ("indexes", "defaults"),
    [
        ([], {}),
        (FIELDS, {}),
        (FIELDS, {"a": True, "b": "it's"}),
        (FIELDS, {"a": [], "b": 1}),
        ([], {"a": None, "b": 2.5}),
        (FIELDS, {"a": {"same_as": "b"}}),
        (FIELDS, {"b": {"same_as": "a"}, "a": "ab"}),
    ],
)
async def test_pages_hold_what_the_model_finds_in_its_order(store, install, indexes, defaults):
    dice = random.Random(len(indexes))
    declared = json.dumps({"indexes": indexes, "defaults": defaults})
    await install("", f"collections: {{c: {declared}}}")
    documents = [
        {"id": f"d{n}"} | {field: dice.choice(VALUES) for field in "ab" if dice.random() < 0.85}
        for n in range(90)
    ]
    await store("insert_new", documents=documents)
    documents, with_hits = [completed(it, defaults) for it in documents], 0
    for _ in range(250):
        tests = {field: random_test(dice) for field in dice.sample(FIELDS, dice.randrange(3))}
        order = [dice.choice(["", "-"]) + it for it in dice.sample(FIELDS, dice.randrange(3))]
        expected = [
            it for it in documents if all(fits(value_of(it, f), *t) for f, t in tests.items())
        ]
        if order and order[0].startswith("-"):
            expected.reverse()
        for key in reversed(order):
            expected.sort(
                key=lambda it, key=key: sort_key(value_of(it, key.lstrip("-"))),
                reverse=key.startswith("-"),
            )
        query = {"where": {f: dict([t]) for f, t in tests.items()}, "order_by": order}
        found, page = [], {"cursor": None}
        while not found or page["cursor"]:
            page = await store("find", **query, limit=13, cursor=page["cursor"], with_total=True)
            assert page["total"] == len(expected), query
            if not page["documents"]:
                break
            found += page["documents"]
        assert spelled(found) == spelled(expected), query
        with_hits += bool(expected)
    assert with_hits > 120


@pytest.mark.parametrize(
    "query",
    [
        {"where": {"bed": "north"}},
        {"where": {"bed": {"in": ["north", "south"]}}},
        {"where": {"bed": {"gt": "m"}}},
        {"where": {"bed": {"gte": "m", "lt": "p"}}},
        {"where": {"soil.wet": 3}},
        {"where": {"amount": {"lt": 0}}},
        {"where": {"id": "x"}},
        {"where": {"id": {"in": ["x", "y"]}}},
        {"where": {"ripe": True}},
        {"where": {"ripe": {"in": ["nearly", "over"]}}},
        {"order_by": "-bed"},
        {"order_by": "amount", "where": {"other": 1}},
    ],
    ids=str,
)
async def test_a_declared_index_serves_the_query(store, install, system, query):
    declared = "indexes: [bed, soil.wet, amount, ripe], decimals: [amount], defaults: {ripe: false}"
    await install("", f"collections: {{c: {{{declared}}}}}")
    statements = []
    await system.kernel.run(lambda it: it.db.connection.set_trace_callback(statements.append))
    await store("find", **query)
    [select] = [it for it in statements if it.startswith("SELECT id, data")]

    plan = await system.kernel.run(lambda it: it.db.rows(f"EXPLAIN QUERY PLAN {select}"))

    steps = " | ".join(row["detail"] for row in plan)
    if "order_by" in query:
        assert "TEMP B-TREE" not in steps
    else:
        assert "(collection=? AND " in steps


async def test_decimal_text_compares_as_numbers(store, install):
    await install("", "collections: {c: {decimals: [amount]}}")
    amounts = ["-9.50", "-100.00", "20", 3, "n/a", "0.00"]
    await store("insert_new", documents=[{"id": str(it), "amount": it} for it in amounts])

    found = await store.ids(where={"amount": {"lte": "3.0"}}, order_by="amount")

    assert found == ["-100.00", "-9.50", "0.00", "3"]
    with pytest.raises(Invalid, match="decimal number"):
        await store.ids(where={"amount": {"in": ["NaN"]}})


async def test_a_cursor_keeps_its_place_while_documents_come_and_go(store):
    await store("insert_new", documents=[{"id": it, "n": it} for it in "bdfh"])
    cursor = (await store("find", order_by="n", limit=2))["cursor"]
    await store("delete", id="d")
    await store("insert_new", documents=[{"id": it, "n": it} for it in "ae"])

    assert await store.ids(order_by="n", cursor=cursor) == ["e", "f", "h"]
    with pytest.raises(Invalid, match="does not come from this query"):
        await store.ids(order_by="-n", cursor=cursor)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"where": {"shop": {"name": "x"}}}, '"shop.name"'),
        ({"where": {"n": {"in": 3}}}, "needs a list"),
        ({"where": {"n": {"gt": None}}}, "number or a text"),
        ({"where": {"n": {"exists": "no"}}}, "true or false"),
        ({"where": {'a"b': 1}}, "is no field"),
        ({"order_by": "a..b"}, "is no field"),
        ({"cursor": "c!"}, "cursor"),
        ({"limit": 1001}, "at most 1,000"),
    ],
)
async def test_a_bad_query_names_its_fault(store, query, cause):
    with pytest.raises(Invalid, match=cause):
        await store("find", **query)


async def test_odd_names_and_ids_stay_data(store):
    ids = ["a", "1", "1.0", "' OR 1 --", "😀"]
    field = "it's ? $[0]) --"
    await store("insert_new", documents=[{"id": id, field: id} for id in ids])

    assert await store("missing", ids=[*ids, "b"]) == ["b"]
    for id in ids:
        assert await store.ids(where={field: id}, order_by=[field]) == [id]


async def test_an_id_does_not_end_at_a_nul(store):
    ids = ["a\0b", "\0", "\x010", "\x01\0\x011", "\\u0000", "7"]
    absent = ["a", "a\0c", "\x01", "\0\0"]
    documents = [{"id": id, "n": n} for n, id in enumerate(ids)]
    await store("insert_new", documents=documents)

    assert await store("missing", ids=ids + absent) == absent
    assert (await store("insert_new", documents=documents))["documents"] == []
    for id in ids:
        assert await store.ids(where={"id": id}) == [id]
        assert await store.ids(where={"id": {"in": [id, *absent]}}) == [id]
    assert await store.ids(where={"id": {"not_in": ids[1:]}}) == ids[:1]
    assert await store.ids(where={"n": {"in": [1, "2", "\0"]}}) == ids[1:2]


@pytest.mark.parametrize("declared", ["{search: [note, shop.name, items]}", "{}"])
async def test_search_ignores_case_and_accents_and_follows_changes(store, install, declared):
    await install("", f"collections: {{c: {declared}}}")
    documents = [
        {"id": "1", "note": "Crème BRÛLÉE", "shop": {"name": "Große Straße"}},
        {"id": "2", "note": "Łódź ΣΟΦΌΣ", "items": [{"name": "Smørrebrød"}, "東京ラーメン店"]},
    ]
    await store("insert_new", documents=documents)
    await store("put", collection="other", id="3", data={"note": "creme"})
    await store("count", collection="other", search="creme")

    for text in ("creme brulee", "CRÈ", "strasse crème", 'creme" (*'):
        assert await store.ids(search=text) == ["1"], text
    for text in ("lodz", "σοφος", "smorrebrod", "ラーメン"):
        assert await store.ids(search=text) == ["2"], text
    for text in ("creme lodz", "creme OR lodz", "!!", "ンメ"):
        assert await store.ids(search=text) == [], text

    await store("update", id="1", data={"note": "Lodz"})
    await store("delete", id="2")
    await store("put", id="4", data={})
    assert (await store.ids(search="creme"), await store.ids(search="lodz")) == ([], ["1"])


@pytest.mark.parametrize("where", [{"$or": [{"n": 1}]}, {"or": []}, {"n__gt": 0}, {"n >=": 0}])
async def test_a_condition_in_another_query_language_is_refused(store, where):
    [field] = where
    await store("put", id="a", data={"n": 1, field: 1})

    with pytest.raises(Invalid, match=r"Write a comparison as \{amount: \{gt: 5"):
        await store("find", where=where)
    assert await store.ids(where={field: {"eq": 1}}) == ["a"]


async def test_words_that_come_in_bulk_are_indexed_by_the_next_search_as_they_are_then(
    store, install, system
):
    await install("", "collections: {c: {search: [text]}}")
    await store("put", id="early", data={"text": "plum"})
    await store("insert_new", documents=[{"id": str(n), "text": "plum"} for n in range(150)])
    await store("put", id="late", data={"text": "fig"})
    for id in ("early", "7"):
        await store("update", id=id, data={"text": "fig"})
    await store("delete", id="8")
    assert await store.sql("SELECT count(*) FROM document_words") == [1]
    await system.restart()

    assert await store.ids(search="fig") == ["early", "7", "late"]
    assert await store("count", search="plum") == 148
    await store("put", id="last", data={"text": "fig"})
    assert await store.sql("SELECT count(*) FROM document_words") == [152]
