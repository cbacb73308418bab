"""Hands the connections to their apps, and raises a Repair for each that needs the user."""

import logging
from collections.abc import Iterable

from homeassistant.config_entries import ConfigSubentry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.storage import Store

from ....kernel import SETTING, Connection, Event
from ....user.wcdcos.errors import Error
from ....user.wcdcos.values import Json, dumps
from ...repairs.issues import causes
from ..configuration import Values
from ..runtime import DOMAIN, WcdcosEntry

_LOGGER = logging.getLogger(__name__)

SUBENTRY = "connection"
ISSUE = "connection_needs_user"


def subentries(entry: WcdcosEntry) -> dict[str, ConfigSubentry]:
    """By the ids of their connections."""
    return {it.data["id"]: it for it in entry.subentries.values() if it.subentry_type == SUBENTRY}


def connection_of(subentry: ConfigSubentry) -> Connection:
    stored = {key: subentry.data[key] for key in ("id", "app", "kind", "values", "secrets")}
    return Connection(title=subentry.title, **stored)


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel = entry.runtime_data.kernel
    known = {id: it.data for id, it in subentries(entry).items()}

    # These Repairs outlast a restart, and so must what their forms show.
    store = _store(hass)
    stored = await store.async_load() or {}
    causes(hass).update(stored | causes(hass))

    @callback
    def keep_causes() -> None:
        nonlocal stored
        shown = {
            id: cause
            for id, cause in causes(hass).items()
            if id.startswith(f"{SUBENTRY}:") and ir.async_get(hass).async_get_issue(DOMAIN, id)
        }
        if shown != stored:
            stored = shown
            store.async_delay_save(lambda: shown)

    async def changed(hass: HomeAssistant, entry: WcdcosEntry) -> None:
        nonlocal known
        now = subentries(entry)
        saved = [connection_of(it) for id, it in now.items() if it.data != known.get(id)]
        deleted = known.keys() - now.keys()
        known = {id: it.data for id, it in now.items()}
        for id in (*deleted, *(connection.id for connection in saved)):
            ir.async_delete_issue(hass, DOMAIN, f"{SUBENTRY}:{id}")
        await _hand_over(entry)
        if deleted:
            await kernel.keep_connections(list(known))
        await _start_using(entry, saved)

    @callback
    def follow(event: Event) -> None:
        if event.kind == "connection" and (subentry := subentries(entry).get(event.data["id"])):
            _show(hass, connection_of(subentry), event.data)
            keep_causes()

    entry.async_on_unload(entry.add_update_listener(changed))
    entry.async_on_unload(kernel.listen(follow))
    await _hand_over(entry)
    await kernel.keep_connections(list(known))


async def async_remove_entry(hass: HomeAssistant) -> None:
    await _store(hass).async_remove()


def _store(hass: HomeAssistant) -> Store[dict[str, str]]:
    return Store(hass, 1, f"{DOMAIN}.connection_problems", private=True)


async def _hand_over(entry: WcdcosEntry) -> None:
    connections = list(map(connection_of, subentries(entry).values()))
    by_app = {}
    for app in {connection.app for connection in connections}:
        own = [connection for connection in connections if connection.app == app]
        secrets = {name: value for it in own for name, value in it.named_secrets().items()}
        by_app[app] = Values(secrets, {SETTING: [it.for_app() for it in own]})
    await entry.runtime_data.configuration.contribute("connections", by_app)


async def _start_using(entry: WcdcosEntry, saved: Iterable[Connection]) -> None:
    kernel = entry.runtime_data.kernel
    for connection in saved:
        app = kernel.apps.get(connection.app)
        if app and (then := app.manifest["connections"].get(connection.kind, {}).get("then")):
            try:
                await kernel.call(app.identity, "jobs.submit", calls=[[then, {}]])
            except Error as error:
                _LOGGER.warning("%s.%s was not started: %s", app.name, then, error.message)


@callback
def _show(hass: HomeAssistant, connection: Connection, report: Json) -> None:
    issue_id = f"{SUBENTRY}:{connection.id}"
    if report["message"] is None:
        ir.async_delete_issue(hass, DOMAIN, issue_id)
        return
    causes(hass)[issue_id] = report["message"]
    ir.async_create_issue(
        hass,
        DOMAIN,
        issue_id,
        data={"key": ISSUE, "subject": connection.id, "fields": dumps(report["fields"])},
        is_fixable=True,
        # The app may not look at the connection again for hours.
        is_persistent=True,
        severity=ir.IssueSeverity.ERROR,
        translation_key=ISSUE,
        translation_placeholders={
            "app": connection.app,
            "title": connection.title,
        },
    )
