"""The steps and tools that read Home Assistant's states, or wait for one."""

from ...context import Context
from ...errors import NotFound, TimedOut
from ...values import Json
from .vocabulary import Options, listed, seconds_in

# A camera's attributes hold a token that opens its stream to anybody.
_PRIVATE_ATTRIBUTES = ("access_token", "entity_picture", "entity_picture_local")
_BRIEF_ATTRIBUTES = ("friendly_name", "unit_of_measurement")


def _public(state: Json) -> dict[str, Json]:
    return {key: it for key, it in state["attributes"].items() if key not in _PRIVATE_ATTRIBUTES}


async def for_model(ctx: Context, patterns: list[str]) -> list[dict[str, Json]]:
    """One entity in full, or many in brief."""
    states = await ctx.syscall("ha.states", patterns=patterns)
    return [
        {"entity_id": state["entity_id"], "state": state["state"]}
        | {
            key: it
            for key, it in _public(state).items()
            if key in _BRIEF_ATTRIBUTES or len(states) == 1
        }
        for state in sorted(states, key=lambda state: state["entity_id"])
    ]


async def get_states(ctx: Context, patterns: list[str], given: Options) -> list[dict[str, Json]]:
    states = await ctx.syscall("ha.states", patterns=patterns, **given)
    states = sorted(states, key=lambda state: state["entity_id"])
    calls = [[state["entity_id"]] for state in states]
    areas = await ctx.syscall("ha.lookup", function="area_name", calls=calls) if calls else []
    return [
        {
            "entity_id": state["entity_id"],
            "name": state["attributes"].get("friendly_name", state["entity_id"]),
            "state": state["state"],
            "unit": state["attributes"].get("unit_of_measurement"),
            "area": area,
            "last_changed": state["last_changed"],
            "attributes": _public(state),
        }
        for state, area in zip(states, areas, strict=True)
    ]


async def get_state(ctx: Context, entity_id: str) -> dict[str, Json]:
    if not (found := await get_states(ctx, [entity_id], {})):
        raise NotFound(f"There is no entity {entity_id}.", code="unknown_entity")
    return found[0]


async def holds(ctx: Context, condition: Json) -> bool:
    """Judge a condition that has no templates left."""
    if isinstance(condition, bool):
        return condition
    return bool((await ctx.syscall("ha.condition", condition=condition))["holds"])


async def comes_to(ctx: Context, condition: Json, wanted: list[bool], within: float | None) -> Json:
    """Wait until a condition gives one of `wanted`. None if the time runs out."""
    request = {"condition": condition, "until": wanted, "timeout": within}
    try:
        return await ctx.syscall("ha.wait_for_condition", "", True, **request)
    except TimedOut:
        return None


async def wait_for_state(
    ctx: Context, entity_id: str, given: Options, timeout: float | None
) -> Json:
    condition = {key: it for key, it in given.items() if key != "for"} | {"entity_id": entity_id}
    if "state" in given:
        wanted = listed(given["state"])
        # A state is always text. An attribute may be a number.
        condition |= {
            "condition": "state",
            "state": wanted if "attribute" in given else [*map(str, wanted)],
        }
    else:
        condition["condition"] = "numeric_state"
    length = seconds_in(given.get("for", 0))
    deadline = None if timeout is None else (await ctx.now()).timestamp() + timeout

    async def left() -> float | None:
        return None if deadline is None else max(0, deadline - (await ctx.now()).timestamp())

    seen = await ctx.syscall("ha.condition", condition=condition)
    while seen and not (seen["holds"] and seen["for"] >= length):
        if not seen["holds"]:
            seen = await comes_to(ctx, condition, [True], await left())
            continue
        missing, most = length - seen["for"], await left()
        too_late = most is not None and most < missing
        seen = await comes_to(ctx, condition, [False], most if too_late else missing)
        # The time may have run out during a restart, so look once the entity is back.
        if not (seen or too_late) and (seen := await comes_to(ctx, condition, [True, False], most)):
            seen = seen | {"for": length}
    if not seen:
        raise TimedOut(f"{entity_id} did not come to that state in time.")
    return await get_state(ctx, entity_id)
