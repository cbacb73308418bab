"""The same scripts on Home Assistant's engine and on ours."""

from contextlib import suppress

import probatio
import pytest
from homeassistant.core import callback
from homeassistant.helpers import config_validation as cv
from homeassistant.util.yaml import parse_yaml

from custom_components.wcdcos.user.wcdcos.flows.sequences import runner

SCRIPTS = """
branches:
  - if: "{{ given > 1 }}"
    then: [{action: test.note, data: {n: big}}]
    else: [{action: test.note, data: {n: small}}]
  - if: {condition: state, entity_id: lock.front, state: locked}
    then: {action: test.note, data: {n: locked}}
  - choose:
      - {conditions: "{{ false }}", sequence: [{action: test.note, data: {n: first}}]}
      - conditions: [{or: ["{{ given == 2 }}", "{{ false }}"]}]
        sequence: [{service: test.note, data_template: {n: second}}]
    default: [{action: test.note, data: {n: default}}]
  - choose: [{conditions: "{{ 1 / 0 }}", sequence: [{action: test.note, data: {n: never}}]}]
    default: [{action: test.note, data: {n: after an error}}]
loops:
  - repeat:
      count: "{{ given }}"
      sequence:
        - repeat:
            for_each: [a, "{{ repeat.index }}", {k: 1}, null]
            sequence: [{action: test.note, data: {n: "{{ repeat }}"}}]
        - {action: test.note, data: {n: "{{ repeat }}"}}
  - repeat:
      while: "{{ repeat.index < 4 }}"
      sequence:
        - condition: "{{ repeat.index != 2 }}"
        - {action: test.note, data: {n: "{{ repeat }}"}}
  - repeat: {until: "{{ repeat.index == 2 }}", sequence: [{action: test.note, data: {n: until}}]}
  - repeat: {count: 0, sequence: [{action: test.note, data: {n: never}}]}
  - {action: test.note, data: {n: "{{ repeat is defined }}"}}
scopes:
  variables: {given: 99, levels: {1: low, 2: high}, derived: "{{ levels[given] }}"}
  sequence:
    - variables: {total: 0, twice: "{{ total + given * 2 }}", pair: "{{ (1, 2) }}"}
    - repeat:
        for_each: "{{ range(4) | list }}"
        sequence:
          - if: "{{ repeat.item is odd }}"
            then: [{variables: {total: "{{ total + repeat.item }}", inner: set}}]
    - action: test.note
      data: {n: "{{ [total, twice, inner, derived, pair, this.entity_id, context.id | length] }}"}
conditions:
  - sequence:
      - {condition: state, entity_id: lock.front, state: locked}
      - {action: test.note, data: {n: never}}
  - {action: test.note, data: {n: outside}}
  - {not: ["{{ false }}"]}
  - {condition: template, value_template: "{{ false }}", enabled: false}
  - {action: test.note, data: {n: passed}}
  - {condition: numeric_state, entity_id: lock.front, above: 1}
  - {action: test.note, data: {n: never}}
responses:
  - {action: test.echo, data: {n: 1, deep: {list: [1, 2]}}, response_variable: echoed}
  - variables: {answer: {sum: "{{ echoed.deep.list | sum }}"}}
  - if: "{{ true }}"
    then: [{stop: Done, response_variable: answer}]
  - {action: test.note, data: {n: never}}
errors:
  - {action: test.fail, data: {n: 1}, continue_on_error: true}
  - sequence: [{action: test.fail, data: {n: 2}}, {action: test.note, data: {n: never}}]
    continue_on_error: true
  - {action: test.note, data: {n: "{{ 1 / 0 }}"}, continue_on_error: true}
  - {action: test.note, data: {n: never}, enabled: false}
  - {action: test.note, data: {n: never}, enabled: "{{ 1 == 2 }}"}
  - {action: "{{ 'test.' ~ 'note' }}", data: "{{ {'n': 3} }}"}
  - {action: test.fail, data: {n: 4}}
  - {action: test.note, data: {n: never}}
mistake:
  - {action: test.note, data: {n: 1}}
  - {action: lock.lock, data: {entity_id: lock.front, colour: red}, continue_on_error: true}
  - {action: test.note, data: {n: never}}
stop_with_error:
  - sequence: [{action: test.note, data: {n: 1}}, {stop: No water, error: true}]
    continue_on_error: true
  - {action: test.note, data: {n: never}}
waits:
  - {wait_template: "{{ true }}", timeout: 5}
  - {action: test.note, data: {n: "{{ wait }}"}}
  - {wait_template: "{{ false }}", timeout: {milliseconds: "{{ given }}"}}
  - {action: test.note, data: {n: "{{ wait }}"}}
  - {wait_for_trigger: [{trigger: event, event_type: never}], timeout: 0}
  - {action: test.note, data: {n: "{{ wait }}"}}
  - delay: "00:00:00.01"
  - set_conversation_response: Hello
  - {wait_template: "{{ false }}", timeout: 0.01, continue_on_timeout: false}
  - {action: test.note, data: {n: never}}
nothing_to_wait_for:
  - {wait_for_trigger: [{trigger: event, event_type: never, enabled: false}]}
  - {action: test.note, data: {n: "{{ wait }}"}}
  - {wait_template: "{{ 'unavailable' | float > 1 }}", continue_on_error: true}
  - {action: test.note, data: {n: never}}
text_that_looks_like_data:
  - {action: test.text, data: {n: "{{ '21,5' }}"}}
  - {action: test.text, data: {n: "{{ {'on': given} | to_json }}"}}
  - variables: {degrees: "{{ '21,5' }}", both: "{{ [1, 2] }}"}
  - {action: test.text, data: {n: "{{ both }}"}}
  - repeat:
      for_each: ["{{ degrees }}"]
      sequence: {action: test.note, data: {n: "It is {{ repeat.item }}, {{ both | sum }}"}}
text_that_looks_like_a_template:
  - variables: {text: "{{ '{' ~ '{ 6 * 7 }' ~ '}' }}"}
  - repeat:
      for_each: "{{ [text] }}"
      sequence: {action: test.note, data: {n: "{{ repeat.item }}"}}
  - {action: test.note, data: "{{ {'n': text} }}"}
in_parallel:
  - parallel:
      - - wait_for_trigger: [{trigger: event, event_type: ping, id: mine}]
        - action: test.note
          data: {n: "{{ [wait.trigger.id, wait.trigger.event.data.v, wait.completed] }}"}
        - variables: {shared: from a branch}
      - sequence:
          - delay: 0.5
          - {event: ping, event_data: {v: "{{ given }}"}}
      - {condition: "{{ false }}"}
  - {action: test.note, data: {n: "{{ [shared, wait is defined] }}"}}
  - parallel:
      - {action: test.fail, data: {n: first}}
      - [{delay: 0.3}, {action: test.note, data: {n: goes on}}]
  - {action: test.note, data: {n: never}}
"""
FAILURES = {
    "errors": "action_failed",
    "mistake": "invalid_data",
    "stop_with_error": "stopped",
    "waits": "timeout",
    "nothing_to_wait_for": "template_error",
    "in_parallel": "action_failed",
}


@pytest.fixture(autouse=True)
def takes_text(house, hass):
    schema = probatio.Schema({"n": cv.string})
    hass.services.async_register("test", "text", lambda call: house.calls.append(call), schema)


@pytest.mark.parametrize("calls_to_checkpoint", [300, 1])
async def test_scripts_do_the_same_as_in_home_assistant(house, monkeypatch, calls_to_checkpoint):
    monkeypatch.setattr(runner, "CALLS_TO_CHECKPOINT", calls_to_checkpoint)
    scripts = parse_yaml(SCRIPTS)
    await house.define(**scripts)
    for name in scripts:
        response = None
        with suppress(Exception):
            response = await house.act(f"script.{name}", given=2)
        theirs, house.calls = house.notes, []
        assert theirs, name
        assert "never" not in theirs

        job = await house.run(script=name, variables={"given": 2})

        assert house.notes == theirs, name
        assert (job["error"] or {}).get("code") == FAILURES.get(name), job
        assert job["result"] == (response or None), name
        house.calls = []


async def test_an_automations_text_that_looks_like_data_stays_text(house):
    sequence = [{"action": "test.text", "data": {"n": it}} for it in ("{{ '21,5' }}", "[{{ 1 }}]")]
    submit = {"action": "wcdcos.submit_sequence", "data": {"sequence": sequence}}
    await house.define(submit=[submit])
    await house.act("script.submit")
    await house.until(lambda: house.notes == ["21,5", "[1]"])


async def test_a_wait_hears_a_device_that_answers_at_once(house, hass):
    @callback
    def ping(call):
        hass.loop.call_later(0.0001, hass.bus.async_fire, "pong")

    hass.services.async_register("test", "ping", ping)
    wait = {"wait_for_trigger": {"trigger": "event", "event_type": "pong"}}
    steps = [{"action": "test.ping"}, wait | {"timeout": 2, "continue_on_timeout": False}]
    job = await house.run({"repeat": {"count": 5, "sequence": steps}})
    assert job["error"] is None
    assert "pong" not in hass.bus.async_listeners()
