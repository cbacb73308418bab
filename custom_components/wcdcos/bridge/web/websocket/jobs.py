"""Adds what only Home Assistant knows to the kernel's answers about jobs: the names of things."""

import asyncio
from contextlib import suppress
from itertools import islice

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ....kernel import Kernel
from ....user.wcdcos.errors import NotFound
from ....user.wcdcos.values import Json
from ...automations.telling.progress import FUNCTIONS, devices_awaited, progress_of
from ...host.names import public_name

_MOST_FOUND = 50


def completed(hass: HomeAssistant, syscall: str, arguments: dict[str, Json]) -> dict[str, Json]:
    """A search also finds the jobs that name a device which its words fit."""
    if syscall not in ("jobs.browse", "jobs.bulk"):
        return arguments
    search = arguments.get("search")
    words = search.casefold().split()[:10] if isinstance(search, str) else []
    return arguments | {"mentions": _ids_called(hass, words) if words else []}


def _ids_called(hass: HomeAssistant, words: list[str]) -> list[str]:
    def fits(*names: str | None) -> bool:
        text = " ".join(filter(None, names)).casefold()
        return all(word in text for word in words)

    states = (it for it in hass.states.async_all() if fits(it.name, it.entity_id))
    ids = [state.entity_id for state in islice(states, _MOST_FOUND)]
    entries = list(filter(None, map(er.async_get(hass).async_get, ids)))
    # A device action names its entity by the registry's id.
    ids += [entry.id for entry in entries]
    devices = filter(None, (dr.async_get(hass).async_get(it.device_id or "") for it in entries))
    ids += [it.id for it in devices]
    ids += [it.id for it in ar.async_get(hass).async_list_areas() if fits(it.name)][:_MOST_FOUND]
    return list(dict.fromkeys(ids))


async def told(hass: HomeAssistant, kernel: Kernel, syscall: str, answer: Json) -> Json:
    """Jobs get their `outlook`. On their own page, runs and sequences get `steps` and `source`."""

    async def tell(job: Json, in_full: bool) -> None:
        if any(reason["kind"] == "ha.action" for reason in job["waiting_for"]):
            job["outlook"] = await devices_awaited(hass, kernel, job["job_id"])
        elif job["function"] in FUNCTIONS:
            with suppress(NotFound):
                progress = await progress_of(hass, kernel, job["job_id"])
                job["outlook"] = progress.outlook()
                if in_full:
                    job |= {"steps": progress.told(), "source": progress.source()}

    if syscall == "jobs.inspect":
        await tell(answer, in_full=True)
    elif syscall == "jobs.browse":
        waiting = [job for job in answer["jobs"] if job["waiting_for"]]
        await asyncio.gather(*(tell(job, in_full=False) for job in waiting))
    elif syscall == "approvals.list":
        for it in answer["approvals"]:
            it["name"] = await public_name(kernel, it["job_id"], it["function"])
    return answer
