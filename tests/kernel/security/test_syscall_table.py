"""Every syscall, made by every kind of caller. A new syscall needs a row in `ROWS`.

Each call aims at what belongs to the app `owner`: its scope, its export and its waiting job.
A row says who gets past the permission checks; all others must be refused, and audited.
"""

import json
from contextlib import suppress
from dataclasses import replace

from wcdcos import Error, PermissionDenied
from wcdcos.testing.integration import kernel_module

kernel, gate = kernel_module(), kernel_module("gate")
SYSCALLS = kernel_module("syscalls").SYSCALLS

OUTSIDERS = {
    "admin": kernel.Identity.user("a", is_admin=True),
    "user": kernel.Identity.user("u", is_admin=False),
    "automations": kernel.AUTOMATIONS,
    "voice": kernel.VOICE,
}
# Jobs of `owner`, of an app with every grant, of an app with none, and of the app `home`.
JOBS = {"owner", "stranger", "bare", "sequence"}
ALL = JOBS | set(OUTSIDERS)
ADMIN = {"admin"}
OWNER = {"owner"}
OWNERS = OWNER | ADMIN
GRANTED = {"owner", "stranger"}
HOUSE = GRANTED | {"sequence"}

SCOPE = {"scope": "app:owner"}
COLLECTION = SCOPE | {"collection": "c"}
DOCUMENT = COLLECTION | {"id": "a"}
FILE = SCOPE | {"path": "f"}
ENTRY = SCOPE | {"key": "k"}
JOB = {"job_id": "j1"}
GROUP = {"group": "g"}
HANDLER = {"handler": "h", "arguments": {}}
ACTION = {"name": "light.turn_on", "data": {}, "expect": {}, "repeatable": True, "reached": []}
QUESTION = {"message": "m", "title": None, "notify": [], "users": [], "timeout": 1}

ROWS = {
    "documents.get": (OWNERS, DOCUMENT),
    "documents.find": (OWNERS, COLLECTION),
    "documents.count": (OWNERS, COLLECTION),
    "documents.sum": (OWNERS, COLLECTION | {"field": "n"}),
    "documents.missing": (OWNERS, COLLECTION | {"ids": ["a"]}),
    "documents.collections": (OWNERS, SCOPE),
    "documents.insert_new": (OWNERS, COLLECTION | {"documents": [{"id": "b"}]}),
    "documents.put": (OWNERS, DOCUMENT | {"data": {}}),
    "documents.update": (OWNERS, DOCUMENT | {"increment": {"n": 1}}),
    "documents.delete": (OWNERS, DOCUMENT),
    "documents.batch": (
        OWNERS,
        SCOPE | {"writes": [{"verb": "put", "collection": "c", "id": "b", "data": {}}]},
    ),
    "documents.watch": (OWNER, COLLECTION),
    "documents.changes": (OWNER, COLLECTION | {"after": 0}),
    "documents.export": (ADMIN, FILE),
    "seen.take": (JOBS, {"name": "n", "keys": ["k"]}),
    "cache.get": (OWNER, ENTRY),
    "cache.claim": (OWNER, ENTRY),
    "cache.fill": (OWNER, ENTRY | {"claim": 1, "value": 1}),
    "cache.release": (OWNER, ENTRY | {"claim": 1}),
    "cache.set": (OWNER, ENTRY | {"value": 1}),
    "cache.delete": (OWNER, ENTRY),
    "files.list": (OWNERS, SCOPE),
    "files.open": (OWNERS, FILE),
    "files.read": (OWNERS, FILE | {"offset": 0, "sha256": "0" * 64}),
    "files.stage": (OWNERS, SCOPE | {"data": ""}),
    "files.discard": (ALL, {"upload": "0" * 32}),
    "files.write": (OWNERS, FILE),
    "files.delete": (OWNERS, FILE),
    "files.watch": (OWNER, SCOPE),
    "files.changes": (OWNER, SCOPE | {"folder": "", "after": 0}),
    "jobs.submit": (OWNERS | {"stranger", "automations"}, {"calls": [["owner.waits", {}]]}),
    "jobs.get": (OWNERS, JOB),
    "jobs.inspect": (OWNERS, JOB),
    "jobs.list": (ALL, {}),
    "jobs.browse": (ALL, {}),
    "jobs.graph": (OWNERS, JOB),
    "jobs.counts": (ALL, {}),
    "jobs.wait": (OWNER, {"job_ids": ["j1"], "until": "all"}),
    "jobs.results": (OWNERS, {"job_ids": ["j1"]}),
    "functions.describe": (OWNERS | {"stranger", "automations"}, {"function": "owner.waits"}),
    "jobs.cancel": (OWNERS, JOB),
    "jobs.retry": (OWNERS, JOB),
    "jobs.bulk": (ALL, {"action": "retry"}),
    "queues.configure": (JOBS | ADMIN | {"automations"}, {"queue": "q"}),
    "failures.summary": (ALL, {}),
    "failures.dismiss": (ADMIN, {}),
    "schedules.list": (ALL, {}),
    "schedules.agenda": (ADMIN, {"since": "2026-01-01 00:00", "until": "2026-01-02 00:00"}),
    "schedules.pause": (ADMIN, {"app": "home", "id": "none", "paused": True}),
    "schedules.set": (ADMIN, {"schedules": {}}),
    "schedules.locate": (ADMIN, {"latitude": 0, "longitude": 0}),
    "jobs.back_off": (JOBS, {"seconds": 1}),
    "jobs.log": (JOBS, {"message": "m"}),
    "jobs.progress": (JOBS, {"done": 1, "total": 2}),
    "settings.keep": (JOBS, {}),
    "steps.begin": (JOBS, {}),
    "steps.record": (JOBS, {}),
    "nodes.step": (GRANTED, {"tag": "t", "function": ["m", "f"], "arguments": {}, "files": []}),
    "time.now": (JOBS, {}),
    "time.sleep": (JOBS, {"seconds": 1}),
    "secrets.read": (OWNER, {"name": "key"}),
    "secrets.store": (JOBS, {"name": "token", "value": None}),
    "connections.list": (JOBS, {}),
    "connections.report": (JOBS, {"id": "c", "message": None, "fields": None}),
    "messages.publish": (GRANTED | ADMIN | {"automations"}, {"channel": "c"}),
    "messages.receive": (GRANTED, {"channel": "c"}),
    "messages.start": (JOBS, {}),
    "jobs.finish_batch": (JOBS, {"results": {}, "errors": {}}),
    "jobs.add_succeeded": (JOBS, {"calls": [], "results": [], "labels": [], "tags": []}),
    "jobs.children": (JOBS, {}),
    "messages.channels": (GRANTED | ADMIN | {"automations"}, {"channel": "c"}),
    "messages.request": (OWNER, JOB | {"message": 1, "timeout": 1}),
    "messages.reply": (JOBS, {"to": 1}),
    "messages.interfaces": (ALL, {}),
    "ha.action": (HOUSE, ACTION | {"available_within": 1, "expect_within": 1}),
    "ha.state": (HOUSE, {"entity_id": "light.a"}),
    "ha.country": (JOBS, {}),
    "ha.states": (HOUSE, {"patterns": ["light.*"]}),
    "ha.lookup": (HOUSE, {"function": "areas", "calls": [[]]}),
    "ha.condition": (JOBS, {"condition": {}}),
    "ha.wait_for_condition": (JOBS, {"condition": {}, "until": [True], "timeout": None}),
    "ha.wait_for_state": (HOUSE, {"entity_id": "light.a", "known": None}),
    "ha.describe_action": (HOUSE, {"name": "light.turn_on"}),
    "ha.wait_for_event": (HOUSE, {"event_type": "e", "data": {}, "timeout": None}),
    "ha.ask": (GRANTED, {"prompt": "p", "output": {}}),
    "ha.turn": (GRANTED, {"messages": [{"role": "user", "text": "t"}], "tools": []}),
    "ha.describe_api": (set(), {"api": "assist"}),
    "ha.call_tool": (set(), {"api": "assist", "name": "t", "arguments": {}}),
    "ha.picture": (HOUSE, {"entity_id": "camera.a"}),
    "ha.user": (GRANTED, {"name": "person.a"}),
    "usage.list": (ALL, {}),
    "jobs.submit_with_files": (
        {"admin", "automations"},
        {"function": "owner.waits", "arguments": {}, "files": {}},
    ),
    "ha.confirm": (HOUSE, QUESTION),
    "home.read": ({"sequence"}, HANDLER),
    "home.effect": ({"sequence"}, HANDLER),
    "approvals.list": (ALL, {}),
    "approvals.answer": (ALL, {"token": "unknown", "approve": True}),
    "apps.list": (ALL, {}),
    "apps.sources": (ADMIN, {}),
    "apps.read": (ADMIN, {"app": "owner", "files": ["app.yaml"]}),
    "apps.write": (ADMIN, {"app": "owner", "texts": {}, "versions": {}}),
    "apps.switches": (ADMIN, {"app": "owner"}),
    "apps.switch": ({"admin", "automations"}, {"app": "owner", "on": False}),
    "apps.is_on": (JOBS, {}),
    "firings.waiting": (ADMIN, {}),
    "firings.decide": (ADMIN, {"id": 1, "trigger": None, "holds": False}),
    "entities.change": (
        OWNERS | {"automations"},
        {"app": "owner", "section": "buttons", "key": "go"},
    ),
    "installs.list": (ADMIN, {}),
    "installs.offer": (ADMIN, {"app": "home", "package": {}, "present": None}),
    "installs.accept": (ADMIN, {"app": "owner", "present": None}),
    "installs.roll_back": (ADMIN, {"app": "owner", "present": None}),
    "installs.discard": (ADMIN, {"app": "owner"}),
    "installs.acknowledge": (ADMIN, {"app": "owner", "seen": []}),
    "installs.remove": (ADMIN, {"app": "nobody"}),
    "access.check": (OWNERS, {"capability": "files.read", "target": "app:owner"}),
    "access.allowed": (ALL, {"targets": {"files.read": ["app:owner"]}}),
    "kernel.stats": (ADMIN, {}),
    "held.status": (ADMIN, {}),
    "held.decide": (ADMIN, {"decision": "run"}),
    "audit.list": (ADMIN, {}),
    "groups.list": (ADMIN, {}),
    "groups.create": (ADMIN, GROUP),
    "groups.delete": (ADMIN, GROUP),
    "groups.add_member": (ADMIN, GROUP | {"user": "u"}),
    "groups.remove_member": (ADMIN, GROUP | {"user": "u"}),
    "groups.grant": (ADMIN, GROUP | {"capability": "run"}),
    "groups.revoke": (ADMIN, GROUP | {"capability": "run"}),
    "users.forget": (ADMIN, {"user": "u", "stop": []}),
}
WAITS = """
@function(accepts={"stop": bool})
async def waits(ctx):
    await ctx.sleep(3600)
"""


class Undo(Exception):
    pass


def attempt(state, caller, name, arguments):
    """Make a call and undo it. Gives its outcome."""
    if caller in OUTSIDERS:
        who, process = kernel_module("security.groups").with_grants(state, OUTSIDERS[caller]), None
    else:
        by_app = {it.app: it for it in state.executions.values()}
        process = by_app.get(caller) or replace(
            by_app["bare"], app="home", version=state.apps["home"]
        )
        who = state.apps[process.app].identity
    request = kernel_module("core.request").Request(
        state, who, process, seq=99, recorded=bool(process)
    )
    state.denials = type(state.denials)()
    with suppress(Undo), state.atomic():
        outcome = gate.invoke(request, name, SYSCALLS[name], arguments)
        denials = state.db.column("SELECT syscall FROM audit WHERE denied")
        raise Undo
    state.new_waits.clear()
    assert denials == [name] * isinstance(outcome, PermissionDenied), (name, caller)
    assert getattr(outcome, "code", "") != "internal_error", (name, caller, outcome)
    return outcome


async def outcomes(system, install, calls):
    """For each call, by caller."""
    sections = "secrets: [key]\nexports: {waits: {}}\nbuttons: {go: {run: waits}}"
    await install(WAITS, sections, name="owner")
    await install(WAITS, name="stranger")
    await install(WAITS, "permissions: {}", name="bare")
    assert await system.submit("owner.waits", label="private") == JOB["job_id"]
    await system.submit("stranger.waits")
    await system.submit("bare.waits")
    await system.call("documents.put", **DOCUMENT, data={"text": "private"})
    await system.call("groups.create", **GROUP)
    found = {}
    for name, arguments in calls.items():
        found[name] = await system.kernel.run(
            lambda state, name=name, arguments=arguments: {
                caller: attempt(state, caller, name, arguments) for caller in ALL
            }
        )
    return found


def let_in(by_caller):
    return {caller for caller, it in by_caller.items() if not isinstance(it, PermissionDenied)}


def in_scope(scope):
    return {name: it | {"scope": scope} for name, (_, it) in ROWS.items() if "scope" in it}


def test_every_syscall_has_a_row():
    assert ROWS.keys() == SYSCALLS.keys()


async def test_each_syscall_lets_in_those_of_its_row(system, install):
    found = await outcomes(system, install, {name: it for name, (_, it) in ROWS.items()})
    assert {name: let_in(it) for name, it in found.items()} == {
        name: allowed for name, (allowed, _) in ROWS.items()
    }
    shown = {
        caller
        for by_caller in found.values()
        for caller, it in by_caller.items()
        if not isinstance(it, Error) and "private" in json.dumps(it, default=str)
    }
    assert shown == OWNERS


async def test_nobody_gets_into_the_kernels_scope(system, install):
    found = await outcomes(system, install, in_scope("kernel"))
    assert not any(map(let_in, found.values()))


async def test_automations_use_the_home_app_and_users_and_other_apps_do_not(system, install):
    for name, by_caller in (await outcomes(system, install, in_scope("app:home"))).items():
        allowed = ROWS[name][0]
        household = {"admin", "automations"} if allowed == OWNERS else allowed & ADMIN
        assert let_in(by_caller) == household | ({"sequence"} if allowed >= OWNER else set()), name


async def test_an_app_without_grants_has_only_the_cache_of_its_own_scope(system, install):
    for name, by_caller in (await outcomes(system, install, in_scope("app:bare"))).items():
        assert ("bare" in let_in(by_caller)) == name.startswith("cache."), name
