"""Which versions of an app ask for more than another."""

import pytest
import yaml

from wcdcos.testing.integration import kernel_module

asks, manifests = kernel_module("apps.asks"), kernel_module("apps.manifest")


def asks_of(text):
    return asks.asks_of(manifests.complete({"name": "a"} | yaml.safe_load(text)), flows=["flow"])


@pytest.mark.parametrize(
    ("less", "more"),
    [
        ("{}", "network: true"),
        ("secrets: [a]", "secrets: [a, b]"),
        ("permissions: {actions: [light.turn_*]}", "permissions: {actions: [light.*]}"),
        ("permissions: {targets: [light.a]}", "permissions: {}"),
        ("permissions: {apis: [assist], tools: []}", "permissions: {apis: [assist]}"),
        ("permissions: {app: [documents.read]}", "permissions: {app: [documents.*]}"),
        ("permissions: {models: false}", "permissions: {models: true}"),
        ("exports: {f: }", "exports: {f: {allow: [automations, users]}}"),
        ("exports: {f: }", "exports: {f: {assist: true}}"),
        ("exports: {flow: {allow: []}}", "{}"),
        ("storage: 100", "{}"),
        ("{}", "buttons: {b: {run: f, allow: [users]}}"),
        ("{}", "todo_lists: {t: {collection: c}}"),
        ("{}", "triggers: [{run: f, trigger: webhook}]"),
    ],
)
def test_one_way_is_more_and_the_other_is_not(less, more):
    assert asks.beyond(asks_of(more), asks_of(less))
    assert not asks.beyond(asks_of(less), asks_of(more))


@pytest.mark.parametrize(
    ("key", "wildcard", "name"),
    [
        ("actions", "*", "shell_command.backup"),
        ("actions", "script.*", "Script.Open_Door"),
        ("apis", "*", "assist"),
        ("publish", "*", "process:*"),
    ],
)
def test_a_name_that_no_wildcard_grants_is_more_than_the_wildcard(key, wildcard, name):
    less, more = (asks_of(f"permissions: {{{key}: {it}}}") for it in ([wildcard], [wildcard, name]))
    assert asks.beyond(more, less)
    assert not asks.beyond(less, more)
    assert not asks.beyond(more, more)


@pytest.mark.parametrize("unknown", ["later: [a]", "permissions: {later: [a]}"])
def test_any_change_to_what_is_not_understood_is_more(unknown):
    assert asks.beyond(asks_of(unknown), asks_of("{}"))
    assert asks.beyond(asks_of("{}"), asks_of(unknown))
    assert not asks.beyond(asks_of(unknown), asks_of(unknown))


def test_new_code_with_the_usual_rights_is_not_more():
    new = "{version: '2', requirements: [httpx], exports: {f: }, schedules: [{run: f}]}"
    assert not asks.beyond(asks_of(new), asks_of("{}"))
