"""Tells an open view what to ask for again: never the data, and nothing that is not its user's."""

import asyncio
from typing import Any

from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import websocket_command
from homeassistant.config_entries import (
    SIGNAL_CONFIG_ENTRY_CHANGED,
    ConfigEntry,
    ConfigEntryChange,
    ConfigEntryState,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ....kernel import Event
from ....user.wcdcos.errors import Error
from ...host.approvals import SIGNAL_APPROVALS_CHANGED
from ...setup.identities import identity_of_user
from ...setup.runtime import DOMAIN, SIGNAL_KERNEL_EVENT, get_runtime

_PAUSE_SECONDS = 0.25
# These say no more than the sensors do, which every user can read.
_PUBLIC = {"jobs", "apps", "schedules"}
_EVERYTHING = "all"
# By kind of event: its topic, the capability that it takes to hear of it, and the field it is on.
_GUARDED = {
    "document": ("documents", "documents.read", "scope"),
    "file": ("files", "files.read", "scope"),
    "message": ("messages", "receive", "channel"),
}


class _Subscription:
    def __init__(self, hass: HomeAssistant, connection: ActiveConnection, id: int) -> None:
        self._hass, self._connection, self._id = hass, connection, id
        self._topics: set[str] = set()
        self._targets: dict[str, set[str]] = {}
        self._sending: asyncio.Task[None] | None = None
        self._disconnects = [
            async_dispatcher_connect(hass, SIGNAL_KERNEL_EVENT, self._on_event),
            async_dispatcher_connect(hass, SIGNAL_CONFIG_ENTRY_CHANGED, self._on_entry),
            async_dispatcher_connect(hass, SIGNAL_APPROVALS_CHANGED, self._on_approvals),
        ]

    @callback
    def close(self) -> None:
        for disconnect in self._disconnects:
            disconnect()
        if self._sending:
            self._sending.cancel()

    @callback
    def _on_event(self, event: Event) -> None:
        if event.kind in _GUARDED:
            _, capability, field = _GUARDED[event.kind]
            self._targets.setdefault(capability, set()).add(event.data[field])
        elif event.kind in _PUBLIC:
            self._topics.add(event.kind)
        elif event.kind in ("installs", "switches"):
            self._topics.add("apps")
        elif event.kind == "grants":
            self._topics.add(_EVERYTHING)
        else:
            return
        self._send_soon()

    @callback
    def _on_entry(self, change: ConfigEntryChange, entry: ConfigEntry) -> None:
        if entry.domain == DOMAIN and entry.state is ConfigEntryState.LOADED:
            self._topics.add(_EVERYTHING)
            self._send_soon()

    @callback
    def _on_approvals(self) -> None:
        # The job that asks has changed too, so this gives nothing away.
        self._topics.add("approvals")
        self._send_soon()

    def _send_soon(self) -> None:
        if self._sending is None or self._sending.done():
            self._sending = self._hass.async_create_background_task(
                self._send(), "wcdcos changes", eager_start=False
            )

    async def _send(self) -> None:
        while self._topics or self._targets:
            topics, self._topics = self._topics, set()
            targets, self._targets = self._targets, {}
            if targets:
                topics |= await self._visible(targets)
            if topics:
                self._connection.send_event(self._id, {"topics": sorted(topics)})
            await asyncio.sleep(_PAUSE_SECONDS)

    async def _visible(self, targets: dict[str, set[str]]) -> set[str]:
        try:
            allowed = await get_runtime(self._hass).kernel.call(
                identity_of_user(self._connection.user),
                "access.allowed",
                targets={capability: list(names) for capability, names in targets.items()},
            )
        except Error:
            return set()
        return {
            f"{topic}/{target}"
            for topic, capability, _ in _GUARDED.values()
            for target in allowed.get(capability, ())
        }


@websocket_command({"type": "wcdcos/subscribe"})
@callback
def subscribe(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    connection.subscriptions[msg["id"]] = _Subscription(hass, connection, msg["id"]).close
    connection.send_result(msg["id"])
