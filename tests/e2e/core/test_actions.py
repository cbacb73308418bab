"""Exports, jobs, documents and messages, through Home Assistant's actions."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from wcdcos_tools.harness import wait_until

GARDEN = {
    "app.yaml": """
        api: 1
        name: garden
        exports: {water: {}, echo: {}, fail: {}, nap: {}, listen: {}, note: {}}
    """,
    "main.py": '''
        from datetime import date, timedelta
        from typing import Annotated, Any, Literal
        from wcdcos import Selector, function

        @function
        async def water(
            ctx,
            bed: Literal["north", "south"],
            litres: int = 5,
            soak: timedelta = timedelta(seconds=90),
            day: date | None = None,
            valves: list[Annotated[str, Selector({"entity": {"domain": "valve"}})]] | None = None,
            odd: Annotated[bool, Selector({"no_such_widget": {}})] = False,
            inner: Annotated[int, {"hidden": True}] = 0,
        ):
            """Water one bed.

            Args:
                litres: How much.
            """
            ctx.log("watering", bed)
            return [bed, litres, soak.total_seconds(), day and day.year]

        @function
        async def echo(ctx, value: Any = None):
            return value

        @function
        async def note(ctx, words: str):
            return words

        @function
        async def fail(ctx):
            raise RuntimeError("the hose {burst}")

        @function
        async def nap(ctx):
            await ctx.sleep(3600)

        @function(accepts={"stop": dict})
        async def listen(ctx):
            return await ctx.receive(f"process:{ctx.job_id}")

        @function
        async def hidden(ctx): ...
    ''',
    "pipelines/greet.yaml": """
        description: Greets somebody.
        inputs:
          who: {description: Whom to greet., selector: {text: {multiline: true}}, default: you}
        steps:
          say: {run: note, with: {words: "Hello {{ inputs.who }}"}}
        result: "{{ steps.say }}"
    """,
}
HA_OPTIONS = {
    "apps": {"garden": GARDEN},
    "configuration": """
        script:
          from_yaml:
            sequence:
              - action: wcdcos.put_document
                data:
                  collection: yaml
                  id: "{{ 6 * 2 }}"
                  data: {day: 2030-05-01, list: "{{ [1, (2, 3)] }}", map: "{{ {'a': 1} }}"}
              - action: wcdcos.run_garden_note
                data: {words: "{{ '[1,2]' }}"}
                response_variable: answer
              - {stop: done, response_variable: answer}
    """,
}


@pytest.fixture
def submit(ask):
    return lambda function, **data: ask("submit_job", function=f"garden.{function}", **data)[
        "job_id"
    ]


def test_an_export_is_there_when_the_flow_returns_and_gives_its_result(ask):
    answer = ask("run_garden_water", bed="north", litres="7", soak={"minutes": 2}, day="2030-05-01")
    assert answer["result"] == ["north", 7, 120, 2030]
    job = ask("get_job", job_id=answer["job_id"])
    assert (job["function"], job["state"], job["attempts"]) == ("garden.water", "succeeded", 1)
    assert [line["message"] for line in job["processes"][0]["log"]] == ["watering north"]


def test_a_signature_becomes_a_form(ha):
    actions = ha.command("get_services")["wcdcos"]
    water = actions["run_garden_water"]
    fields = water["fields"]
    assert (water["name"], water["description"]) == ("Garden: Water", "Water one bed.")
    assert [name for name in fields if fields[name]["required"]] == ["bed"]
    assert fields["bed"]["selector"]["select"]["options"] == ["north", "south"]
    assert (fields["litres"]["default"], fields["litres"]["description"]) == (5, "How much.")
    assert fields["soak"]["default"] == {"hours": 0, "minutes": 1, "seconds": 30}
    valves = fields["valves"]["selector"]["entity"]
    assert (valves["domain"], valves["multiple"]) == (["valve"], True)
    widgets = [next(iter(field["selector"])) for field in fields.values()]
    assert widgets == ["select", "number", "duration", "date", "entity", "boolean"]
    assert "run_garden_hidden" not in actions


def test_a_pipeline_is_an_export_like_any_other(ha, ask):
    action = ha.command("get_services")["wcdcos"]["run_garden_greet"]
    who = action["fields"]["who"]
    assert action["description"] == "Greets somebody."
    assert (who["default"], who["selector"]["text"]["multiline"]) == ("you", True)
    assert ask("run_garden_greet", who="Ann")["result"] == "Hello Ann"


def test_without_a_response_an_export_returns_once_the_job_is_stored(ha, ask):
    ha.call("wcdcos.run_garden_nap")
    [job] = ask("get_jobs", function="garden.nap")["jobs"]
    assert job["finished_at"] is None
    ask("cancel_job", job_id=job["job_id"])
    assert ask("wait_for_job", job_id=job["job_id"])["state"] == "cancelled"


def test_a_failed_export_raises_its_cause_and_can_be_retried(ask, refused):
    assert "the hose {burst}" in refused("run_garden_fail")
    [job] = ask("get_jobs", function="garden.fail", state="failed")["jobs"]
    ask("retry_job", job_id=job["job_id"])
    assert ask("wait_for_job", job_id=job["job_id"])["attempts"] == 2


def test_templates_results_and_dates_from_yaml_become_json(ha, ask):
    assert ha.call("script.from_yaml", response=True)["result"] == "[1,2]"
    assert ask("get_document", collection="yaml", id="12")["document"] == {
        "id": "12",
        "day": "2030-05-01",
        "list": [1, [2, 3]],
        "map": {"a": 1},
    }


def test_options_reach_the_job(ask, submit):
    first = submit("echo", delay="01:00:00", key="hall", label="Hall", queue="q", priority=3)
    assert submit("echo", key="hall") == first
    second = submit("echo", after=first)
    job = ask("wait_for_job", job_id=first, timeout=0.05)
    delay = datetime.fromisoformat(job["due_at"]) - datetime.fromisoformat(job["created_at"])
    assert round(delay.total_seconds()) == 3600
    assert [job[it] for it in ("state", "label", "queue", "priority")] == [
        *("scheduled", "Hall", "q", 3)
    ]
    assert ask("cancel_job", key="hall") == {"cancelled": 1}
    assert ask("get_job", job_id=second)["error"]["code"] == "dependency_failed"


def test_times_follow_a_change_of_time_zone(ha, ask, submit):
    def due(at):
        return datetime.fromisoformat(ask("get_job", job_id=submit("echo", at=at))["due_at"])

    ha.command("config/core/update", time_zone="Asia/Tokyo")
    assert due("2040-01-01 09:00") == datetime(2040, 1, 1, tzinfo=UTC)
    gone = (datetime.now(ZoneInfo("Asia/Tokyo")) - timedelta(hours=1)).replace(microsecond=0)
    assert due(f"{gone:%H:%M:%S}") == gone + timedelta(days=1)


def test_a_configured_queue_lets_several_jobs_through(ha, ask, submit):
    ha.call("wcdcos.configure_queue", {"queue": "two", "concurrency": 2})
    jobs = [submit("nap", queue="two") for _ in range(3)]
    wanted = ["waiting", "waiting", "queued"]
    wait_until(lambda: [ask("get_job", job_id=job)["state"] for job in jobs] == wanted)


def test_a_message_reaches_a_job_that_says_what_it_accepts(ask, submit):
    job = submit("listen")
    [found] = ask("get_interfaces")["interfaces"]
    assert list(found["accepts"]) == ["stop"]
    ask("publish_message", channel=found["channel"], message={"type": "stop"})
    assert ask("wait_for_job", job_id=job)["result"] == {"type": "stop"}


def test_documents_are_stored_found_and_paged(ask):
    plants = [{"id": f"p{n}", "height": n, "name": "Farn" if n else "Érable"} for n in range(5)]
    assert len(ask("insert_new_documents", collection="c", documents=plants[:4])["inserted"]) == 4
    assert ask("insert_new_documents", collection="c", documents=plants) == {"inserted": ["p4"]}
    query = {"collection": "c", "where": {"height": {"gt": 1}}, "order_by": "-height", "limit": 2}
    page = ask("get_documents", **query, cursor="")
    last = ask("get_documents", **query, cursor=page["cursor"])
    assert page["documents"] + last["documents"] == plants[:1:-1]
    assert (page["total"], last["cursor"]) == (3, None)
    assert ask("get_documents", collection="c", search="erable")["documents"] == plants[:1]
    assert ask("delete_document", collection="c", id="p0")["document"] == plants[0]
    assert ask("get_document", collection="c", id="p0")["document"] is None


def test_concurrent_increments_all_count_and_a_stale_write_is_refused(ha, ask, refused):
    cat = {"collection": "counters", "id": "cat"}
    version = ask("put_document", **cat, data={"name": "Tom"}, if_version=0)["version"]
    call = {"type": "call_service", "domain": "wcdcos", "service": "update_document"}
    data = cat | {"increment": {"meals": 1}}
    for reply in [ha.send(call | {"service_data": data}) for _ in range(100)]:
        reply.result(60)
    assert "has changed" in refused("put_document", **cat, data={}, if_version=version)
    assert ask("get_document", **cat)["document"] == {"id": "cat", "name": "Tom", "meals": 100}


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


ECHO, DOCUMENT = {"function": "garden.echo"}, {"collection": "bad", "id": "x"}


@pytest.mark.parametrize(
    ("action", "data", "cause"),
    [
        ("run_garden_water", {}, '"bed" is required'),
        ("run_garden_water", {"bed": "west"}, "one of north, south"),
        ("run_garden_water", {"bed": "north", "liters": 1}, 'Did you mean "litres"'),
        ("run_garden_water", {"bed": "north", "soak": "long"}, "is no duration"),
        ("run_garden_echo", {"value": "x" * 2**20}, "the limit is 1 MiB"),
        ("run_garden_echo", {"value": nested(120)}, "limit of 64 levels"),
        ("submit_job", {"function": "garden.eco"}, 'Did you mean "garden.echo"'),
        ("submit_job", ECHO | {"delay": -1}, "is no duration"),
        ("submit_job", ECHO | {"delay": "inf"}, "is no duration"),
        ("submit_job", ECHO | {"delay": True}, "is no duration"),
        ("submit_job", ECHO | {"at": "2030-02-30 10:00"}, "is no time"),
        ("submit_job", ECHO | {"at": 1080}, "in quotes"),
        ("submit_job", ECHO | {"at": "10:00", "delay": 1}, "not both"),
        ("submit_job", ECHO | {"retries": 1.5}, "a whole number"),
        ("submit_job", ECHO | {"after": "j999999"}, "j999999"),
        ("get_job", {"job_id": "nonsense"}, "nonsense"),
        ("wait_for_job", {"job_id": "j999999"}, "j999999"),
        ("get_jobs", {"state": "done"}, "one of blocked"),
        ("cancel_job", {}, '"job_id" or "key"'),
        ("get_documents", {"collection": "bad", "limit": 1001}, "at most 1,000"),
        ("get_documents", {"collection": "bad", "scope": "app:gardn"}, 'Did you mean "garden"'),
        ("get_documents", {"collection": "bad", "scope": "kernel"}, "Permission denied"),
        ("put_document", DOCUMENT | {"data": {"a": "x" * 2**20}}, "the limit is 1 MiB"),
        ("update_document", DOCUMENT, '"data", "increment" or both'),
        ("update_document", DOCUMENT | {"data": {"a": 1}}, 'no document "x"'),
        ("insert_new_documents", {"collection": "bad", "documents": [{"id": 1}, {}]}, 'no "id"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause_and_changes_nothing(ask, refused, action, data, cause):
    jobs = ask("get_jobs")["total"]
    assert cause in refused(action, **data)
    assert ask("get_jobs")["total"] == jobs
    assert ask("get_documents", collection="bad")["total"] == 0
