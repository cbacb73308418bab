"""The steps that filter, sort, parse and remember."""

import json

import pytest

from wcdcos import JobFailed

NO_GRANTS = "permissions: {actions: [test.*]}"


@pytest.fixture
def step(system, install):
    async def step(kind, subject, **given):
        written = {kind: subject if kind == "python" else "{{ inputs.it }}", "with": given}
        text = {"inputs": {"it": None}, "steps": {"s": written}, "result": "{{ steps.s }}"}
        await install(manifest=NO_GRANTS, pipelines_p=json.dumps(text))
        return await system.run("app.p", it=subject)

    return step


BATTERIES = [
    {"name": "Door", "state": "9", "area": "Hall", "more": {"kind": "AA"}},
    {"name": "Gone", "state": "unavailable", "area": "Hall"},
    {"name": "Remote", "state": "100", "area": None},
    {"name": "Lock", "state": "19.5", "area": "Attic"},
]


@pytest.mark.parametrize(
    ("kind", "given", "names"),
    [
        ("filter", {"field": "state", "is": "below", "value": 20}, ["Door", "Lock"]),
        ("filter", {"field": "state", "is": "at_least", "value": "20"}, ["Remote"]),
        ("filter", {"field": "area", "value": "hall"}, ["Door", "Gone"]),
        ("filter", {"field": "more.kind", "is": "not_empty"}, ["Door"]),
        (
            "filter",
            {"field": "name", "is": "not_containing", "value": "OO"},
            ["Gone", "Remote", "Lock"],
        ),
        ("sort", {"by": "state"}, ["Door", "Lock", "Remote", "Gone"]),
        ("sort", {"by": "state", "descending": True, "limit": 2}, ["Remote", "Lock"]),
    ],
)
async def test_states_are_compared_as_what_they_mean(step, kind, given, names):
    assert [it["name"] for it in await step(kind, BATTERIES, **given)] == names


async def test_picking_and_joining(step):
    assert await step("pick", BATTERIES[:1], fields=["name", "more.kind"]) == [
        {"name": "Door", "more.kind": "AA"}
    ]
    text = await step("join", BATTERIES, fields=["name", "state"], group_by="area")
    assert text == "Remote 100\n\nAttic:\nLock 19.5\n\nHall:\nDoor 9\nGone unavailable"
    assert await step("join", [1, "b"], separator=", ") == "1, b"


async def test_a_misspelt_field_is_no_empty_result(step):
    with pytest.raises(JobFailed, match='Did you mean "state"'):
        await step("filter", BATTERIES, field="stat", value=1)


def hours(*prices, first=0):
    return [
        {
            "start": f"2026-01-05T{first + n:02}:00:00Z",
            "end": f"2026-01-05T{first + n + 1:02}:00Z",
            "value": it,
        }
        for n, it in enumerate(prices)
    ]


async def test_the_cheapest_period_lies_ahead_and_has_no_gap(system, step):
    await system.clock.advance(hours=2)
    forecast = [hours(0, 0, 9, 4, 3, 9, 1, None, 1), None, hours(2, 8, 1, first=12)]
    best = await step("best_period", forecast, duration={"hours": 2})
    assert best == {
        "start": "2026-01-05T03:00:00+00:00",
        "end": "2026-01-05T05:00:00+00:00",
        "average": 3.5,
    }
    best = await step("best_period", forecast, duration="01:30", prefer="highest", within="03:00")
    assert (best["start"][11:16], round(best["average"], 2)) == ("02:00", 7.33)
    with pytest.raises(JobFailed, match="no stretch of that length"):
        await step("best_period", forecast, duration={"hours": 6})


async def test_a_forecast_with_two_numbers_asks_which(step):
    forecast = [it | {"tax": 1} for it in hours(1, 2, 3)]
    with pytest.raises(JobFailed, match="start, end, value, tax"):
        await step("best_period", forecast, duration=60)


@pytest.mark.parametrize(
    "text",
    [
        'name,price\nTea,"1,50"\nCafé,2\n',
        "\ufeffname;price\r\n\r\nTea;1,50\r\n;\r\nCafé;2",
        "Prices, January\n\nname\tprice\nTea\t1,50\nCafé\t2\n",
        "Prices;\nname;price\nTea; 1,50\nCafé;2\n",
        "sep=|\nname|price\nTea|1,50\nCafé|2\n",
    ],
)
async def test_csv_as_people_save_it(step, text):
    rows = await step("parse", text, format="csv")
    assert rows == [{"name": "Tea", "price": "1,50"}, {"name": "Café", "price": "2"}]


async def test_a_column_that_is_mostly_empty_is_kept(step):
    rows = await step("parse", "a,b,note\n1,2,\n3,4,\n5,6,x\n", format="csv")
    assert [it["note"] for it in rows] == ["", "", "x"]


async def test_feeds_xml_and_html(step):
    rss = """<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><item>
        <title>Café &amp; tea</title><link>https://example.org/1</link>
        <description>&lt;b&gt;New&lt;/b&gt; cups</description>
        <pubDate>Mon, 05 Jan 2026 08:00:00 +0100</pubDate></item></channel></rss>"""
    assert await step("parse", rss, format="feed") == [
        {
            "id": "https://example.org/1",
            "title": "Café & tea",
            "link": "https://example.org/1",
            "summary": "New cups",
            "author": None,
            "published": "2026-01-05T07:00:00+00:00",
        }
    ]
    xml = await step("parse", "<a n='1'><b>x</b></a>", format="xml", lists="b")
    assert xml == {"a": {"@n": "1", "b": ["x"]}}
    page = "<ul><li><a href='/1'>One</a> <i>5</i></li><li><a href='/2'>Two</a></li></ul>"
    assert await step("parse", page, format="html", select="li a@href") == ["/1", "/2"]
    found = await step("parse", page, format="html", select="li", fields={"t": "a", "n": "i"})
    assert found == [{"t": "One", "n": "5"}, {"t": "Two", "n": None}]


@pytest.mark.parametrize("form", ["feed", "xml", "json"])
async def test_an_error_page_is_no_empty_feed(step, form):
    with pytest.raises(JobFailed, match=f"cannot be read as {form}"):
        await step("parse", "<html><p>Too many requests</html>", format=form)


async def test_python_gets_its_values_as_data(step):
    code = "import math\nhalf = math.floor(n / 2)\n{'half': half, 'text': f'{{{n}}}'}"
    assert await step("python", code, n="{{ 4 + 5 }}") == {"half": 4, "text": "{9}"}
    with pytest.raises(JobFailed, match="Line 2 raised KeyError: 'b'"):
        await step("python", "a = {}\nreturn a['b']")


NEWS = """
inputs: {ids: , fail: {default: false}, pause: {default: 0}}
steps:
  new: {only_new: "{{ inputs.ids }}", with: {id: id}}
  wait: {after: new, sleep: "{{ inputs.pause }}"}
  send: {after: wait, value: "{{ 1 / (0 if inputs.fail else 1) }}"}
result: "{{ steps.new | map(attribute='id') }}"
"""


def items(*ids):
    return [{"id": it, "seen_at": len(ids)} for it in ids]


async def test_only_new_passes_each_item_once_for_good(system, install):
    await install(manifest=NO_GRANTS, pipelines_p=NEWS, pipelines_other=NEWS)
    assert await system.run("app.p", ids=items(1, 2, 2)) == [1, 2]
    await system.restart(days=400)
    await system.clock.advance(days=400)
    assert await system.run("app.p", ids=items(3, "2")) == [3]
    assert await system.run("app.p", ids=[]) == []
    assert await system.run("app.other", ids=items(1)) == [1]


@pytest.mark.parametrize("days", [0, 400])
async def test_a_failed_or_cancelled_run_uses_nothing_up(system, install, days):
    await install(manifest=NO_GRANTS, pipelines_p=NEWS)
    with pytest.raises(JobFailed):
        await system.run("app.p", ids=items(1), fail=True)
    waiting = await system.submit("app.p", {"ids": items(2), "pause": 60})
    await system.call("jobs.cancel", job_id=waiting)
    await system.clock.advance(days=days)
    assert await system.run("app.p", ids=items(1, 2)) == [1, 2]
    assert await system.run("app.p", ids=items(1, 2)) == []


async def test_two_runs_at_once_do_not_both_get_an_item(system, install):
    await install(manifest=NO_GRANTS, pipelines_p=NEWS)
    await system.submit("app.p", {"ids": items(1), "pause": 60})
    assert await system.run("app.p", ids=items(1, 2)) == [2]
