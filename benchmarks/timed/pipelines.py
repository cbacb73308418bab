"""Each kind of step on a long list, and templates over many states."""

import json
import random

from .stage import part

ITEMS = "{{ inputs.given }}"
LOW = "{{ states.sensor | selectattr('state', 'eq', '7') | map(attribute='name') | list | count }}"
EACH = "{% for it in states.sensor %}{{ states(it.entity_id) }}{{ area_name(it.entity_id) }}"
EACH += "{% endfor %}"
GIVEN = {
    "value": {"value": ITEMS},
    "filter": {"filter": ITEMS, "with": {"field": "price", "is": "below", "value": 50}},
    "sort": {"sort": ITEMS, "with": {"by": "title"}},
    "pick": {"pick": ITEMS, "with": {"fields": ["id", "price"]}},
    "join": {"join": ITEMS, "with": {"fields": ["title", "price"], "group_by": "shop"}},
    "only_new": {"only_new": ITEMS, "with": {"id": "id"}},
    "best_period": {"best_period": ITEMS, "with": {"duration": 7200, "value": "price"}},
    "python": {"python": "return given", "with": {"given": ITEMS}},
}
PARSED = {
    "json": {},
    "csv": {},
    "xml": {},
    "feed": {},
    "html": {"select": "item", "fields": {"title": "b", "id": "guid"}},
}


def flow(step):
    return json.dumps({"inputs": {"given": {"required": False}}, "steps": {"it": step}})


def texts_of(items):
    lines = [",".join(map(str, it.values())) for it in items]
    tags = "".join(f"<item><guid>{it['id']}</guid><b>{it['title']}</b></item>" for it in items)
    marked = f'<rss version="2.0"><channel>{tags}</channel></rss>'
    table = "\n".join([",".join(items[0]), *lines])
    return dict.fromkeys(PARSED, marked) | {"json": json.dumps(items), "csv": table}


@part(500, 5000)
def steps(stage, count):
    chance = random.Random(count)
    items = [
        {
            "id": f"n{number}",
            "title": f"Article {chance.randrange(10**6)}",
            "shop": f"Shop {number % 40}",
            "price": chance.randrange(1, 100),
            "start": f"{2090 + number // 672}-01-{number // 24 % 28 + 1:02}T{number % 24:02}:00",
        }
        for number in range(count)
    ]
    parsers = {it: {"parse": ITEMS, "with": {"format": it} | PARSED[it]} for it in PARSED}
    stage.boot({f"pipelines/{name}.yaml": flow(it) for name, it in (GIVEN | parsers).items()})
    stage.run("bench_value", given=[])
    for name in GIVEN:
        with stage.timed(f"`{name}`", count, "`value`" * (name != "value")):
            stage.run(f"bench_{name}", given=items)
    with stage.timed("`only_new`, with nothing new", count, "`value`"):
        stage.run("bench_only_new", given=items)
    for name, text in texts_of(items).items():
        with stage.timed(f"`parse`: {name}", count, "`value`"):
            stage.run(f"bench_{name}", given=text)


@part(200, 2000)
def states(stage, count):
    sensors = [f"sensor.room_{number}" for number in range(count)]
    holds = {"condition": "numeric_state", "entity_id": sensors, "below": 20}
    flows = {
        "low": {"value": LOW},
        "each": {"value": EACH},
        "all": {"get_states": "sensor.room_*"},
        "holds": {"condition": holds},
    }
    files = {f"pipelines/{name}.yaml": flow(it) for name, it in flows.items()}
    stage.boot(files, permissions={"states": ["sensor.*"]})
    stage.run("bench_low")
    stage.set_states(sensors, "7", device_class="battery", unit_of_measurement="%")
    for name, title, template in (("low", "over all states", LOW), ("each", "reads each", EACH)):
        with stage.timed(f"Home Assistant's template {title}", count):
            stage.request("POST", "/api/template", json={"template": template}).raise_for_status()
        with stage.timed(f"A template {title}", count, f"Home Assistant's template {title}"):
            stage.run(f"bench_{name}")
    with stage.timed("`get_states`", count):
        stage.run("bench_all")
    with stage.timed("Home Assistant's condition", count):
        assert stage.command("test_condition", condition=holds)["result"]
    with stage.timed("`condition`", count, "Home Assistant's condition"):
        stage.run("bench_holds")
