"""The steps that hold no other steps."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...errors import Error, TimedOut
from ...values import Json
from .host import Host
from .variables import Variables

if TYPE_CHECKING:
    from ...context import Context

type Step = dict[str, Json]


class ConditionFailed(Exception):
    """Ends the block that the condition stands in."""


class Stopped(Exception):
    """Ends the whole sequence well."""

    def __init__(self, response: Json) -> None:
        self.response = response


class Aborted(Error):
    """Fails the sequence, whatever `continue_on_error` says."""

    code = "aborted"


@dataclass
class Steps:
    ctx: Context
    host: Host
    last_actions: dict[str, Json]
    """For each entity under `expect`, the latest action that was aimed at it, or None."""

    async def run(self, step: Step, place: str, variables: Variables) -> bool:
        """Take a step, and tell whether it waited."""
        return bool(await getattr(self, f"_{step['kind']}")(step, place, variables))

    async def _action(self, step: Step, place: str, variables: Variables) -> None:
        request = await self.host.value(place, step["call"], variables)
        request = request | {"respond": "response_variable" in step}
        ahead = _wait_ahead(step, place, variables)
        done = await self.host.act("home.action", place, request["name"], request | ahead)
        for entity_id in self.last_actions.keys() & done["targets"]:
            self.last_actions[entity_id] = {
                "request": request,
                "targets": done["targets"],
                "command": done.get("command"),
            }
        if "response_variable" in step:
            variables.assign(step["response_variable"], done["response"])

    async def _device(self, step: Step, place: str, variables: Variables) -> None:
        request = {"config": step["config"], "variables": variables.used_by(step["config"])}
        request |= _wait_ahead(step, place, variables)
        await self.host.act("home.device", place, step.get("alias", "device"), request)

    async def _event(self, step: Step, place: str, variables: Variables) -> None:
        data = await self.host.value(place, step["data"], variables)
        request = {"name": step["event"], "data": data, "needs_admin": step["needs_admin"]}
        request |= _wait_ahead(step, place, variables)
        await self.host.act("home.fire", place, step["event"], request)

    async def _condition(self, step: Step, place: str, variables: Variables) -> None:
        if not await self.host.test(place, step["conditions"], variables):
            raise ConditionFailed

    async def _variables(self, step: Step, place: str, variables: Variables) -> None:
        for name, value in await self.host.value(place, step["values"], variables):
            variables.assign(name, value)

    async def _delay(self, step: Step, place: str, variables: Variables) -> bool:
        if seconds := await self.host.value(place, step["seconds"], variables):
            await self.host.sleep(place, step.get("alias", "delay"), seconds)
        return bool(seconds)

    async def _wait(self, step: Step, place: str, variables: Variables) -> bool:
        timeout = await self.host.value(place, step["timeout"], variables)
        name = step.get("alias", f"wait for {step['on']}")
        config, on_trigger = step["config"], step["on"] == "trigger"
        request = _wait_request(step, place, variables) | {"timeout": timeout}
        answer: dict[str, Json] = {"wait": {"remaining": 0.0, "completed": False}}
        answer["wait"] |= {"trigger": None} if on_trigger else {}
        condition = [{"condition": "template", "value_template": config}]
        waited = False
        try:
            if not on_trigger and await self.host.test(place, condition, variables, strict=True):
                answer = {"wait": {"remaining": timeout, "completed": True}}
            elif timeout == 0:
                raise TimedOut
            else:
                waited = True
                handler = f"home.wait_for_{step['on']}"
                answer = await self.host.wait(handler, place, name, request, timeout)
        except TimedOut as error:
            if not step["continue_on_timeout"]:
                message = f'The step "{name}" timed out after {timeout:g} s.'
                raise Aborted(message, code=TimedOut.code) from error
        for key, value in answer.items():
            variables.assign(key, value, to_branch=key == "wait")
        return waited

    async def _confirm(self, step: Step, place: str, variables: Variables) -> bool:
        request = await self.host.value(place, step["request"], variables)
        approval = await self.ctx.confirm(**request)
        if "response_variable" in step:
            variables.assign(step["response_variable"], vars(approval))
            return True
        while not approval:
            reason = "It was declined." if approval.user_id else "Nobody approved it in time."
            await self.ctx.syscall("jobs.cancel", job_id=self.ctx.job_id, reason=reason)
            # Only a job that somebody has retried gets past its own cancel.
            approval = await self.ctx.confirm(**request)
        return True

    async def _stop(self, step: Step, place: str, variables: Variables) -> None:
        if step["error"]:
            raise Aborted(step["reason"] or "The sequence stopped with an error.", code="stopped")
        if (name := step.get("response_variable")) is None:
            raise Stopped(None)
        if name not in variables.visible():
            raise Aborted(f'The response variable "{name}" is not defined.')
        node = {"render": "response", "config": name}
        raise Stopped(await self.host.value(place, node, variables))


def _wait_request(wait: Step, place: str, variables: Variables) -> dict[str, Json]:
    request = {name: wait[name] for name in ("config", "needs_admin")}
    return request | {"place": place, "variables": variables.used_by(wait["config"])}


def _wait_ahead(step: Step, place: str, variables: Variables) -> dict[str, Json]:
    """Has the host listen for the next step's trigger from the moment that this one has acted."""
    if "then_wait" not in step:
        return {}
    block, _, index = place.rpartition(".")
    return {"then_wait": _wait_request(step["then_wait"], f"{block}.{int(index) + 1}", variables)}
