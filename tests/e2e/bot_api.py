"""Telegram's Bot API on loopback, after https://core.telegram.org/bots/api, and a person's app."""

import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

from wcdcos_tools.harness import wait_until

TOKEN = "4711:loopback-only"
BOT = {"id": 4711, "is_bot": True, "first_name": "House", "username": "house_bot"}


class Refused(Exception):
    def __init__(self, code, description, **parameters):
        self.body = {"ok": False, "error_code": code, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


class BotApi(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.sent = []
        """The bot's messages, each with the `request` that made it."""
        self.toasts = []
        self.floods = 0
        """So many of the next messages get a 429."""
        self.files = {}
        self._updates = []
        self._changed = threading.Condition()
        self._numbers = itertools.count(1)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def push(self, **update):
        with self._changed:
            self._updates.append({"update_id": next(self._numbers)} | update)
            self._changed.notify_all()

    def message(self, chat_id, sender, **fields):
        chat = {"id": chat_id, "type": "private" if chat_id > 0 else "group"}
        head = {"message_id": next(self._numbers), "date": int(time.time())}
        return head | {"chat": chat, "from": sender} | fields

    def getMe(self):
        return BOT

    def deleteWebhook(self, **_):
        return True

    def sendChatAction(self, **_):
        return True

    def getChat(self, chat_id):
        gifts = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription")
        return {
            "id": int(chat_id),
            "type": "private",
            "first_name": f"Chat {chat_id}",
            "accent_color_id": 0,
            "max_reaction_count": 1,
            "accepted_gift_types": dict.fromkeys((*gifts, "gifts_from_channels"), False),
        }

    def getUpdates(self, offset=0, timeout=0, **_):
        with self._changed:
            # An update is confirmed by asking for a later one.
            self._updates = [it for it in self._updates if it["update_id"] >= int(offset)]
            self._changed.wait_for(lambda: self._updates, float(timeout))
            return self._updates[:100]

    def sendMessage(self, chat_id, text, **options):
        if self.floods:
            self.floods -= 1
            raise Refused(429, "Too Many Requests: retry after 1", retry_after=1)
        if not text.strip():
            raise Refused(400, "Bad Request: message text is empty")
        if len(text.encode("utf-16-le")) > 2 * 4096:
            raise Refused(400, "Bad Request: message is too long")
        markup = json.loads(options.get("reply_markup", "{}"))
        for row in markup.get("inline_keyboard", ()):
            if any(not 1 <= len(it["callback_data"].encode()) <= 64 for it in row):
                raise Refused(400, "Bad Request: BUTTON_DATA_INVALID")
        message = self.message(int(chat_id), BOT, text=text)
        message |= {"reply_markup": markup} if markup else {}
        self.sent.append(message | {"request": options})
        return message

    def editMessageReplyMarkup(self, message_id, reply_markup="{}", **_):
        [message] = [it for it in self.sent if it["message_id"] == int(message_id)]
        message["reply_markup"] = {"inline_keyboard": []} | json.loads(reply_markup)
        return {key: it for key, it in message.items() if key != "request"}

    def answerCallbackQuery(self, text="", **_):
        if len(text) > 200:
            raise Refused(400, "Bad Request: MESSAGE_TOO_LONG")
        self.toasts.append(text)
        return True

    def getFile(self, file_id):
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"photos/{file_id}"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, self.server.files[self.path.rpartition("/")[2]])

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        _, token, method = unquote(self.path).split("/")
        try:
            if token != f"bot{TOKEN}":
                raise Refused(401, "Unauthorized")
            answer = {"ok": True, "result": getattr(self.server, method)(**dict(parse_qsl(body)))}
        except Refused as refusal:
            answer = refusal.body
        self._send(answer.get("error_code", 200), json.dumps(answer).encode())

    def _send(self, status, body):
        try:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # A long poll has outlived its Home Assistant.

    def log_message(self, *_):
        pass


class Person:
    """Somebody in a private chat with the bot."""

    def __init__(self, api, chat_id):
        self._api, self.chat_id = api, chat_id
        self._user = {"id": chat_id, "is_bot": False, "first_name": "Somebody"}
        self._read = 0

    def write(self, text, **fields):
        if text.startswith("/"):
            fields["entities"] = [{"type": "bot_command", "offset": 0, "length": len(text)}]
        return self._post(text=text, **fields)

    def reply(self, to, text):
        return self.write(text, reply_to_message=_public(to))

    def edit(self, message, text):
        self._api.push(edited_message=message | {"text": text, "edit_date": int(time.time())})

    def send_photo(self, content, caption):
        self._api.files["one"] = content
        size = {"file_id": "one", "file_unique_id": "one", "width": 1, "height": 1}
        self._post(photo=[size], caption=caption)

    def tap(self, message, data):
        query = {"id": str(time.time_ns()), "from": self._user, "chat_instance": "1", "data": data}
        self._api.push(callback_query=query | {"message": _public(message)})

    @property
    def unread(self):
        return [it for it in self._api.sent if it["chat"]["id"] == self.chat_id][self._read :]

    def read(self):
        wait_until(lambda: self.unread, "a message on Telegram")
        message = self.unread[0]
        self._read += 1
        return message

    def _post(self, **fields):
        message = self._api.message(self.chat_id, self._user, **fields)
        self._api.push(message=message)
        return message


def _public(message):
    return {key: it for key, it in message.items() if key != "request"}


def buttons(message):
    rows = message.get("reply_markup", {}).get("inline_keyboard", ())
    return {it["text"]: it["callback_data"] for row in rows for it in row}


def add_subentry(ha, entry_id, kind, answers):
    flows = "/api/config/config_entries/subentries/flow"
    step = ha.rest("POST", flows, {"handler": [entry_id, kind]})
    return (
        ha.rest("POST", f"{flows}/{step['flow_id']}", answers) if step["type"] == "form" else step
    )


def add_bot(ha, api, *chat_ids):
    """Set up Home Assistant's integration as a user would, and give its entry's id."""
    answers = {"platform": "polling", "api_key": TOKEN}
    entry = ha.add_integration(
        "telegram_bot", answers | {"additional_settings": {"api_endpoint": api.url}}
    )

    def notifiers():
        states = (it for it in ha.command("get_states") if it["entity_id"].startswith("notify."))
        return sum(it["state"] != "unavailable" for it in states)

    for count, chat_id in enumerate(chat_ids, notifiers() + 1):
        step = add_subentry(ha, entry, "allowed_chat_ids", {"chat_id": chat_id})
        assert step["type"] == "create_entry", step
        wait_until(lambda count=count: notifiers() == count, "the bot to reload")
    return entry
