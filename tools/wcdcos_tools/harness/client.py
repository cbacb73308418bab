"""Home Assistant's websocket and REST APIs, as one user. Blocking, and safe to share by threads."""

import itertools
import json
import queue
import threading
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from typing import Any

import requests
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from .waiting import TIMEOUT

type Json = dict[str, Any]


class CommandFailed(Exception):
    """Home Assistant answered a command or an action with an error."""

    def __init__(self, error: Json) -> None:
        super().__init__(f"{error['code']}: {error['message']}")
        self.code: str = error["code"]
        self.message: str = error["message"]


class Subscription:
    """The events of one subscription, in order."""

    def __init__(self) -> None:
        self.events: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def next(self, timeout: float = TIMEOUT) -> Any:
        try:
            return self.events.get(timeout=timeout)
        except queue.Empty:
            raise TimeoutError(f"No event came in {timeout:g} s") from None


class _Connection:
    """One websocket, with a thread that hands each reply to whoever waits for it."""

    def __init__(self, url: str, token: str) -> None:
        self._exit = ExitStack()
        address = f"{url.replace('http', 'ws', 1)}/api/websocket"
        self._socket = self._exit.enter_context(
            connect(address, proxy=None, max_size=None, open_timeout=TIMEOUT, ping_interval=None)
        )
        self._socket.recv(TIMEOUT)
        self._socket.send(json.dumps({"type": "auth", "access_token": token}))
        if (greeting := json.loads(self._socket.recv(TIMEOUT)))["type"] != "auth_ok":
            self.close()
            raise PermissionError(greeting["message"])
        self.open = True
        self._ids = itertools.count(1)
        self._sending = threading.Lock()
        self._replies: dict[int, Future[Any]] = {}
        self._subscriptions: dict[int, Subscription] = {}
        threading.Thread(target=self._receive, daemon=True).start()

    def send(self, message: Json, subscription: Subscription | None) -> Future[Any]:
        reply: Future[Any] = Future()
        # Home Assistant refuses an id that is lower than one it has seen.
        with self._sending:
            number = next(self._ids)
            self._replies[number] = reply
            if subscription:
                self._subscriptions[number] = subscription
            try:
                self._socket.send(json.dumps(message | {"id": number}))
            except ConnectionClosed as error:
                raise ConnectionError("Home Assistant closed the connection") from error
        return reply

    def close(self) -> None:
        self.open = False
        self._exit.close()

    def _receive(self) -> None:
        with suppress(ConnectionClosed):
            for text in self._socket:
                message = json.loads(text)
                if message["type"] == "event":
                    if subscription := self._subscriptions.get(message["id"]):
                        subscription.events.put(message["event"])
                elif reply := self._replies.pop(message["id"], None):
                    if "error" in message:
                        reply.set_exception(CommandFailed(message["error"]))
                    else:
                        reply.set_result(message.get("result"))
        self.open = False
        while self._replies:
            _, reply = self._replies.popitem()
            reply.set_exception(ConnectionError("Home Assistant closed the connection"))


class Client:
    """One user's view. It connects again after a restart, but subscriptions end there."""

    def __init__(self, url: str, token: str = "") -> None:
        self.url = url
        self.token = token
        self._connection: _Connection | None = None
        self._connecting = threading.Lock()

    def send(self, message: Json, subscription: Subscription | None = None) -> Future[Any]:
        """Send a websocket command without waiting for its result."""
        with self._connecting:
            if not (self._connection and self._connection.open):
                self._connection = _Connection(self.url, self.token)
            connection = self._connection
        return connection.send(message, subscription)

    def command(self, command: str, /, **fields: Any) -> Any:
        return self.send({"type": command, **fields}).result(TIMEOUT)

    def subscribe(self, command: str, /, **fields: Any) -> Subscription:
        subscription = Subscription()
        self.send({"type": command, **fields}, subscription).result(TIMEOUT)
        return subscription

    def call(
        self,
        action: str,
        data: Json | None = None,
        response: bool = False,
        timeout: float = TIMEOUT,
    ) -> Any:
        """Run an action such as `light.turn_on`, and return its response if asked for one."""
        domain, service = action.split(".")
        message = {
            "type": "call_service",
            "domain": domain,
            "service": service,
            "service_data": data or {},
            "return_response": response,
        }
        return self.send(message).result(timeout).get("response")

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        """Make an HTTP request. The options are those of `requests.request`."""
        with requests.Session() as session:
            session.trust_env = False
            if self.token:
                session.headers["Authorization"] = f"Bearer {self.token}"
            return session.request(method, self.url + path, timeout=TIMEOUT, **options)

    def rest(self, method: str, path: str, body: Json | None = None) -> Any:
        """Make a JSON request that must succeed, and return its answer."""
        answer = self.request(method, path, json=body)
        if not answer.ok:
            raise CommandFailed({"code": str(answer.status_code), "message": answer.text})
        return answer.json()

    def states(self) -> dict[str, Json]:
        return {state["entity_id"]: state for state in self.command("get_states")}

    def state(self, entity_id: str) -> str | None:
        return self.states().get(entity_id, {}).get("state")

    def set_state(self, entity_id: str, state: str, **attributes: Any) -> None:
        self.rest("POST", f"/api/states/{entity_id}", {"state": state, "attributes": attributes})

    def issues(self, domain: str = "wcdcos") -> list[Json]:
        """The open Repairs of one integration."""
        issues = self.command("repairs/list_issues")["issues"]
        return [issue for issue in issues if issue["domain"] == domain]

    @property
    def user_id(self) -> str:
        return str(self.command("auth/current_user")["id"])

    def disconnect(self) -> None:
        if self._connection:
            self._connection.close()
