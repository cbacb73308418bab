"""What depends on a pipeline or an agent, for whoever is about to delete or rename it."""

import re

from homeassistant.core import HomeAssistant

from ....kernel import HOME, SYSTEM, UNFINISHED, Kernel
from ....user.wcdcos.values import Json
from ...compat import script_entities
from ...setup.runtime import DOMAIN


async def uses_of(hass: HomeAssistant, kernel: Kernel, function: str) -> dict[str, Json]:
    """The files that call it, what else starts it from outside its app, and its unfinished runs."""
    callers = {
        (app.name, call["file"])
        for app in kernel.apps.values()
        for name, described in app.functions.items()
        for call in described.get("calls", ())
        if call["function"] == function != f"{app.name}.{name}"
    }
    action = f"{DOMAIN}.run_{function.replace('.', '_')}"
    named = re.compile(f"'({re.escape(action)}|{re.escape(function)})'")
    outside = [
        f"The {source.domain} {source.name}"
        for source in script_entities.every(hass)
        if named.search(repr(source.config))
    ]
    outside += [
        f"The schedule {it['name']}"
        for it in (await kernel.call(SYSTEM, "schedules.list"))["schedules"]
        if it["function"] == function and it["app"] == HOME
    ]
    runs = await kernel.call(SYSTEM, "jobs.list", function=function, state=[*UNFINISHED], limit=1)
    return {
        "callers": [{"app": app, "file": file} for app, file in sorted(callers)],
        "outside": outside,
        "runs": runs["total"],
    }
