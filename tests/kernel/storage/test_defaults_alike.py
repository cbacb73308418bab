"""A collection with defaults answers as one that stores every field, whatever is done to both."""

import json
import random

import pytest

from wcdcos import Error

FIELDS = "a", "b", "c"
VALUES = ["red", "it's blue", "", 0, 1, 1.0, "1", True, False, None, [], {}]
TESTS = ["eq", "ne", "in", "not_in", "gt", "lte", "contains", "exists"]


def random_defaults(dice):
    fixed = {it: dice.choice(VALUES) for it in "ab" if dice.random() < 0.8}
    return fixed | {"c": dice.choice([{"same_as": "a"}, {"same_as": "b"}, "red"])}


def completed(document, defaults):
    whole = {it: usual for it, usual in defaults.items() if it != "c" or usual == "red"} | document
    source = defaults["c"] != "red" and whole.get(defaults["c"]["same_as"])
    return ({"c": source} if isinstance(source, str) else {}) | whole


def random_query(dice):
    test = dice.choice(TESTS)
    operand = dice.sample(VALUES, 2) if test.endswith("in") else dice.choice(VALUES)
    where = {dice.choice(FIELDS): {test: dice.random() < 0.5 if test == "exists" else operand}}
    return dice.choice([{"where": where}] * 3 + [{"search": "red"}, {"search": "blue"}]) | {
        "order_by": [dice.choice(FIELDS), "id"]
    }


@pytest.mark.parametrize("seed", range(8))
async def test_through_writes_edits_and_restarts(store, install, system, seed):
    dice, defaults = random.Random(seed), {}

    async def answer(verb, **arguments):
        try:
            found = await store(verb, **arguments)
        except Error as error:
            return error.code
        return json.dumps(found.get("documents", found.get("document")), sort_keys=True)

    async def redeclare():
        nonlocal defaults
        defaults, plain = random_defaults(dice), {"search": FIELDS}
        packed = plain | {"defaults": defaults, "indexes": dice.sample(FIELDS, 2)}
        await install("", f"collections: {json.dumps({'c': packed, 'plain': plain})}")
        for it in await system.documents("app", "plain"):
            await store("put", collection="plain", id=it["id"], data=completed(it, defaults))

    def random_data():
        return {it: dice.choice([*VALUES, *["red"] * 4]) for it in FIELDS if dice.random() < 0.5}

    await redeclare()
    for turn in range(40):
        id, data, what = str(dice.randrange(6)), random_data(), dice.randrange(14)
        if what < 4:
            await store("put", id=id, data=data)
            await store("put", id=id, data=completed(data, defaults), collection="plain")
        elif what < 8:
            await answer("update", id=id, data=data)
            if not (await answer("update", id=id, data=data, collection="plain")).startswith("not"):
                now = (await store("get", id=id, collection="plain"))["document"]
                await store("put", id=id, data=completed(now, defaults), collection="plain")
        elif what < 10:
            assert await answer("delete", id=id) == await answer(
                "delete", id=id, collection="plain"
            )
        elif what == 10:
            many = [{"id": f"{turn} {n}"} | random_data() for n in range(100)]
            await store("insert_new", documents=many)
            for half in many[:50], many[50:]:
                whole = [completed(it, defaults) for it in half]
                await store("insert_new", documents=whole, collection="plain")
        elif what == 11:
            await redeclare()
        elif what == 12:
            await system.restart()
        for query in (random_query(dice) | {"limit": 1000} for _ in range(2)):
            expected = await answer("find", collection="plain", **query)
            assert await answer("find", **query) == expected, (query, defaults)
