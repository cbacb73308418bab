"""What a sequence asks of Home Assistant."""

from dataclasses import dataclass, field

from ...errors import ActionFailed
from ...runtime import Process
from ...values import Json
from .variables import Variables


@dataclass
class Host:
    """A call is known by its step's place, so that parallel branches cannot swap answers."""

    process: Process
    options: dict[str, Json]
    """For every action: see `Action.options` in the bridge."""
    last: dict[str, Json] = field(default_factory=dict)
    """The `order` and the `deadline` of the latest action."""

    async def value(self, place: str, node: dict[str, Json], variables: Variables) -> Json:
        """A part of a step: a `value` that was fixed at submit, or a `config` to render now."""
        if "value" in node:
            return node["value"]
        request = node | {"variables": variables.used_by(node["config"])}
        return await self._call("home.read", "home.render", place, node["render"], request)

    async def test(
        self, place: str, conditions: list[Json], variables: Variables, strict: bool = False
    ) -> bool | None:
        """A condition that cannot be evaluated gives None, or if `strict` an error."""
        used = variables.used_by(conditions)
        request = {"conditions": conditions, "variables": used, "strict": strict}
        holds: bool | None = await self._call("home.read", "home.test", place, "", request)
        return holds

    async def act(self, handler: str, place: str, label: str, request: dict[str, Json]) -> Json:
        async def attempt(last: Exception | None) -> Json:
            again = last.details if isinstance(last, ActionFailed) else {}
            return await self.effect(handler, place, label, self.options | request | again)

        done = await self.process.retrying(attempt)
        if done and "command" in done:
            self.last = {"order": done["command"]["order"], "deadline": done["deadline"]}
        return done

    async def effect(self, handler: str, place: str, label: str, request: dict[str, Json]) -> Json:
        return await self._call("home.effect", handler, place, label, request)

    async def wait(
        self, handler: str, place: str, label: str, request: dict[str, Json], timeout: float | None
    ) -> Json:
        return await self._call(
            "home.effect", handler, place, label, request, timeout=timeout, idle=True
        )

    async def sleep(self, place: str, label: str, seconds: float) -> None:
        request = {"seconds": seconds}
        await self.process.call("time.sleep", request, label, idle=True, identity={"place": place})

    async def _call(
        self, syscall: str, handler: str, place: str, label: str, request: Json, **wait: Json
    ) -> Json:
        return await self.process.call(
            syscall,
            {"handler": handler, "arguments": request} | wait,
            label,
            idle=bool(wait),
            identity={"handler": handler, "place": place, "label": label},
        )
