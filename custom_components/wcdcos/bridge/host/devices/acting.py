"""Calls an action for a job: waits for it, records the intent, acts, and checks the outcome."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import probatio
from homeassistant.core import Context, HomeAssistant, SupportsResponse, valid_entity_id
from homeassistant.exceptions import ServiceNotFound, ServiceValidationError, Unauthorized

from ....kernel import HostCall
from ....user.wcdcos.errors import ActionFailed, Invalid, PermissionDenied
from ....user.wcdcos.flows.commands import subject_of
from ....user.wcdcos.values import Json
from ...compat import scenes, service_calls
from . import targets, waiting
from .actors import context_for
from .observing import as_json
from .ordering import ORDERING, Command, Place, digest_of

# An action that hangs keeps those in line behind it waiting for this long.
_HEAD_START_SECONDS = 10


@dataclass(frozen=True)
class Action:
    name: str
    data: Mapping[str, Any]
    options: Mapping[str, Json]
    """`repeatable` and `available_within`, and any of these:

    order, deadline, reached: from the error of the attempt before, which has dealt with `reached`.
    expect: it may be made again although it succeeds.
    skip_missing: it is no failure if none of its targets exists.
    """
    respond: bool | None = None
    """Whether to ask for a response. By default, if the action has one."""
    redacted: Mapping[str, Any] | None = None
    """The data without the app's secrets, if it holds any."""
    perform: Callable[[Context], Awaitable[Any]] | None = None
    """What to do in place of calling the action of this name."""


@dataclass(frozen=True)
class Outcome:
    response: Any
    targets: list[str]
    """All the entities that the data names."""
    superseded: list[str]
    command: Command
    deadline: float | None


async def serve_action(hass: HomeAssistant, call: HostCall) -> Json:
    given = call.arguments
    name, expect = given["name"], {it.lower(): to for it, to in given["expect"].items()}
    for entity_id in expect:
        if not valid_entity_id(entity_id):
            raise Invalid(f'"{entity_id[:100]}" under expect is no entity id.', code="invalid_data")
        if not targets.may_see(hass, call.who, name, entity_id):
            raise call.who.denial("states", entity_id)
    done = call.saved if isinstance(call.saved, dict) and "targets" in call.saved else None
    if done is None:
        data, redacted = given["data"], call.redacted_data
        action = Action(name, data, given, redacted=None if redacted == data else redacted)
        outcome = await act(hass, call, action)
        nothing_left = outcome.superseded and outcome.superseded == outcome.targets
        done = {
            "response": as_json(outcome.response),
            "targets": outcome.targets,
            "excused": list(expect) if nothing_left else outcome.superseded,
            "again": {"order": outcome.command.order, "deadline": outcome.deadline},
            "until": time.time() + given["expect_within"],
        }
    expect = {it: to for it, to in expect.items() if it not in done.get("excused", ())}
    if not waiting.unmet(hass, expect):
        return done["response"]
    if done is not call.saved:
        await call.acted(done)
    until = done.get("until", call.created_at + given["expect_within"])
    if unmet := await waiting.until_expected(hass, expect, until):
        # When a sensor tells of the failure, any target that has no proof may be the cause.
        settled = done["targets"] if set(unmet) <= set(done["targets"]) else expect
        raise ActionFailed(
            f"After {name}: {waiting.describe_unmet(hass, expect, unmet)}",
            code="expect_unmet",
            reached=sorted(set(settled).difference(unmet)),
            **done.get("again", {"deadline": call.deadline}),
        )
    return done["response"]


async def act(hass: HomeAssistant, call: HostCall, action: Action) -> Outcome:
    if not valid_entity_id(action.name):
        message = f'"{action.name}" is no action. Write it like light.turn_on.'
        raise Invalid(message, code="invalid_data")
    if action.redacted is not None:
        service_calls.UNANNOUNCED.require()
    return await _Attempt(hass, call, action).run()


@dataclass
class _Sight:
    """How an attempt's targets stand at one moment."""

    found: targets.Targets
    ready: set[str] | None
    """The entities to act on now, or None if the action is not to be called now."""
    awaited: dict[str, set[str]]
    """What is not there but may come, with its entities."""
    gone: list[str]


class _Attempt:
    """It acts at once on the targets that are there, and on each of the others when it is back."""

    def __init__(self, hass: HomeAssistant, call: HostCall, action: Action) -> None:
        self._hass, self._call, self._action = hass, call, action
        self._ordering = hass.data[ORDERING]
        # Up to 0.2.0, a call that waited saved only a word, and only if its job could expire.
        saved = {"until": call.expires_at} if isinstance(call.saved, str) else call.saved or {}
        given = {**action.options, **saved}
        now = self._ordering.next_order()
        self._may_be_stale = given.get("order") is not None
        order = min(given["order"], now) if self._may_be_stale else now
        self._command = Command(
            action.name, order, digest_of(action.name, action.redacted or action.data)
        )
        self._deadline = given.get("deadline") if self._may_be_stale else call.deadline
        self._until: float | None = saved.get("until")
        self._response = saved.get("response")
        self._reached = set(given.get("reached", ()))
        self._superseded: set[str] = set()
        self._place = Place(order)
        self._has_acted = bool(saved.get("has_acted"))

    async def run(self) -> Outcome:
        call, options = self._call, self._action.options
        entities = self._resolve().entities
        if entities <= self._reached and not self._has_acted:
            # Only a sensor can have told of the failure, so it is for all of them again.
            self._reached = set()
        entities |= self._in_scenes(entities).keys()
        if options.get("expect") or options["repeatable"]:
            self._ordering.watch(call.job, self._command, entities)
        try:
            if self._may_be_stale:
                self._stand_in_line(self._look())
                # After a restart, all the calls that waited take their places first.
                await asyncio.sleep(0)
            sight = await self._reach_all()
        except ActionFailed as error:
            self._ordering.watch(call.job, self._command, entities)
            error.details |= self._progress()
            raise
        finally:
            self._ordering.line_up(self._place, set())
        await self._report(sight)
        named = sorted({*sight.found.entities, *self._in_scenes(entities), *self._reached})
        return Outcome(
            self._response, named, sorted(self._superseded), self._command, self._deadline
        )

    async def _reach_all(self) -> _Sight:
        if self._until is not None and self._until < time.time() and self._look().ready is not None:
            raise self._giving_up(
                "the time ran out while wcdcOS was stopped", self._resolve().entities
            )
        while True:
            sight = self._look()
            if sight.ready is not None and not self._ordering.is_behind(self._place, sight.ready):
                if await self._send(sight):
                    return sight
            elif sight.ready is not None or sight.awaited:
                await self._wait(sight)
            else:
                return sight

    def _resolve(self) -> targets.Targets:
        action = self._action
        found = targets.resolve(self._hass, action.name, action.data)
        targets.require_targets(self._hass, self._call.who, found, action.data)
        return found

    def _in_scenes(self, entities: set[str]) -> dict[str, Any]:
        """What the call sets through scenes, by entity."""
        if self._action.name != "scene.turn_on":
            return {}
        among = [it for it in entities if it.startswith("scene.")]
        return scenes.contents_of(self._hass, among) or {}

    def _splits(self, found: targets.Targets) -> bool:
        """Whether the action can be called for some of its targets alone."""
        name = self._action.name
        return found.on_entities or any(subject_of(name, it) for it in found.entities)

    def _look(self) -> _Sight:
        hass, action, found = self._hass, self._action, self._resolve()
        splits = self._splits(found)
        reached = self._reached if splits else set()
        if self._may_be_stale:
            left = (found.entities - reached).union(self._in_scenes(found.entities))
            self._superseded |= self._ordering.superseded(self._command, left)
        loading = time.time() < waiting.loading_until(hass, self._call)
        sight = _Sight(found, None, {}, list(found.unknown))
        ready: set[str] = set()
        for name, entities in found.named.items():
            if not (left := entities - reached - self._superseded):
                continue
            if targets.can_act(hass, action.name, entities - reached):
                ready |= left
            elif loading or any(targets.exists(hass, it) for it in left):
                sight.awaited[name] = left
            else:
                sight.gone.append(name)
        ready = ready.difference(*sight.awaited.values())
        if splits:
            is_due = bool(ready) or not (found.entities or found.unknown)
        else:
            is_due = not sight.awaited
        if not (action.perform or hass.services.has_service(*action.name.split("."))):
            if is_due:
                sight.awaited[action.name] = set()
        elif is_due:
            sight.ready = ready
        return sight

    def _stand_in_line(self, sight: _Sight) -> None:
        self._ordering.line_up(self._place, set(sight.ready or ()).union(*sight.awaited.values()))

    async def _wait(self, sight: _Sight) -> None:
        call, place = self._call, self._place
        self._may_be_stale = True
        self._stand_in_line(sight)
        place.woken.clear()
        watched = {self._action.name, *sight.found.named, *place.entities}
        with waiting.waking(self._hass, watched, place.woken.set):
            if self._until is None and sight.awaited:
                within = self._action.options["available_within"]
                self._until = waiting.limit(call, within, self._deadline)
            # With its targets there, it only waits for its turn, which comes soon.
            until = self._until if sight.ready is None else None
            if until is not None and until <= time.time():
                causes = "; ".join(map(self._absence, sight.awaited))
                if call.saved is None and not call.begun:
                    # Giving up supersedes older calls, so this one has to be on disk first.
                    await call.save(self._progress())
                raise self._giving_up(causes, place.entities)
            state = self._progress() | {"until": self._until, "awaited": list(sight.awaited)}
            state |= {"response": as_json(self._response), "has_acted": self._has_acted}
            if call.begun or state != call.saved:
                self._ordering.watch(call.job, self._command, place.entities)
                await asyncio.gather(
                    call.acted(state) if call.begun else call.save(state), call.idle()
                )
            if until is not None:
                # From then on, an entity that is missing may count as gone.
                limits = targets.due_by(self._hass, place.entities)
                limits.append(waiting.loading_until(self._hass, call))
                until = min([until, *(it for it in limits if it > time.time())])
            with suppress(TimeoutError):
                await asyncio.wait_for(place.woken.wait(), until and until - time.time())

    async def _send(self, sight: _Sight) -> bool:
        """Act on those that are ready, and tell whether that was all."""
        call, action, ordering = self._call, self._action, self._ordering
        if self._may_be_stale or sight.awaited:
            self._may_be_stale = True
            self._stand_in_line(sight)
        context = await context_for(self._hass, call)
        repeatable, shown = bool(action.options["repeatable"]), sorted(sight.ready or ())[:20]
        commits = [
            call.begin(repeatable=repeatable, action=action.name, targets=shown, context=context.id)
        ]
        if repeatable and call.saved is None:
            commits.append(call.save(self._progress()))
        await asyncio.gather(*commits)
        # Again, since an area or a group may have changed during that commit.
        sight = self._look()
        if sight.ready is None or ordering.is_behind(self._place, sight.ready):
            return False
        ready, later = sight.ready, set[str]().union(*sight.awaited.values())
        ordering.sending(self._command, ready.union(self._in_scenes(ready)), context)
        head_start = self._hass.loop.call_later(
            _HEAD_START_SECONDS, ordering.line_up, self._place, later
        )
        try:
            with reported(call, action.name):
                response = await self._perform(sight.found, ready, context)
        finally:
            head_start.cancel()
        # An action on entities responds by entity.
        merges = isinstance(self._response, dict) and isinstance(response, dict)
        self._response = self._response | response if merges else response
        self._reached |= ready
        self._has_acted = True
        return not sight.awaited

    async def _perform(self, found: targets.Targets, ready: set[str], context: Context) -> Any:
        hass, action = self._hass, self._action
        if action.perform:
            return await action.perform(context)
        data, shown = dict(action.data), action.redacted
        # A confined app's targets are spelt out, so Home Assistant resolves nothing unchecked.
        spelt_out = found.on_entities and targets.is_confined(self._call.who)
        whole = set(found.named) if spelt_out else found.entities
        if self._splits(found) and (ready != whole or found.unknown):
            aimed = ready if spelt_out or "exclude" in data else found.names_for(ready)
            data, shown = targets.narrowed(data, aimed), shown and targets.narrowed(shown, aimed)
        domain, _, service = action.name.partition(".")
        if self._superseded.intersection(members := self._in_scenes(ready)):
            rest = {it: to for it, to in members.items() if it not in self._superseded}
            kept = {key: data[key] for key in data.keys() & {"transition"}}
            service, data, shown = "apply", kept | {"entities": rest}, None
        respond = action.respond
        if respond is None:
            respond = hass.services.supports_response(domain, service) != SupportsResponse.NONE
        if shown is not None:
            return await service_calls.call_action(hass, action.name, data, shown, context, respond)
        return await hass.services.async_call(
            domain, service, data, blocking=True, context=context, return_response=respond
        )

    async def _report(self, sight: _Sight) -> None:
        name = self._action.name
        if self._superseded:
            await self._call.log(superseded_note(name, self._superseded))
        if not sight.gone:
            return
        message = f"{name}: {', '.join(it[:100] for it in sight.gone)} does not exist."
        if (
            self._reached
            or self._has_acted
            or self._superseded
            or self._action.options.get("skip_missing")
        ):
            await self._call.log(f"{message} It was left out.")
        elif sight.gone == sight.found.unknown:
            raise Invalid(message, code="not_found")
        else:
            self._ordering.watch(self._call.job, self._command, sight.found.entities)
            raise ActionFailed(message, code="unavailable", **self._progress())

    def _progress(self) -> dict[str, Json]:
        """What the next attempt goes on from."""
        order, reached = self._command.order, sorted(self._reached)
        return {"order": order, "deadline": self._deadline, "reached": reached}

    def _giving_up(self, causes: str, entities: set[str]) -> ActionFailed:
        self._ordering.gave_up(self._command, entities)
        return ActionFailed(f"Gave up waiting: {causes}.", code="unavailable")

    def _absence(self, name: str) -> str:
        return (
            f"there is no action {name}" if name == self._action.name else f"{name} is unavailable"
        )


def superseded_note(action: str, entities: set[str]) -> str:
    return f"{action} was dropped for {', '.join(sorted(entities))}: superseded by a newer call."


@contextmanager
def reported(call: HostCall, name: str) -> Iterator[None]:
    """Turn an action's exceptions into ours. Another attempt cannot fix bad data."""
    try:
        yield
    except probatio.Invalid as error:
        raise Invalid(f"{name} does not take this data: {error}", code="invalid_data") from None
    except Unauthorized:
        who = "the user who submitted the sequence" if call.who.app == "home" else "an app"
        raise PermissionDenied(f"Home Assistant does not let {who} do this: {name}.") from None
    except Exception as error:
        message = f"{name} failed: {str(error) or type(error).__name__}"
        if isinstance(error, ServiceValidationError) and not isinstance(error, ServiceNotFound):
            raise Invalid(message, code="action_refused") from None
        raise ActionFailed(message, code="action_failed", deadline=call.deadline) from None
