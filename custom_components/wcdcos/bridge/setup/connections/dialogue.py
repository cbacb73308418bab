"""The forms that set up one connection, with the app's own function between them."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import quote

import probatio
from homeassistant.helpers.selector import selector
from homeassistant.util.dt import utcnow
from homeassistant.util.ulid import ulid_now

from ....kernel import Connection
from ....user.wcdcos.errors import Error
from ....user.wcdcos.schema import Schema, conform
from ....user.wcdcos.values import Json
from ...actions.fields import plain
from ...actions.forms import readable, selector_of
from ...repairs.issues import as_code
from ..configuration import Values
from ..runtime import Runtime
from ..settings.form import PASSWORD

# The first call may have to install the app's requirements, on a Raspberry Pi.
SETUP_SECONDS = 600

_TEXT: Schema = {"type": "string", "minLength": 1, "maxLength": 255}
_ANSWER: Schema = {
    "type": "object",
    "properties": {
        "title": _TEXT,
        "step": _TEXT,
        "link": {"anyOf": [{"type": "string", "pattern": "https://.+"}, {"type": "null"}]},
        "choices": {"type": "object", "additionalProperties": {"type": "array", "items": _TEXT}},
        "values": {"type": "object"},
    },
}


class Dialogue:
    def __init__(
        self, runtime: Runtime, connection: Connection, only: Collection[str] | None
    ) -> None:
        """`only` narrows the first form to the fields that need new values."""
        self._runtime = runtime
        self._app = runtime.kernel.apps[connection.app]
        self._declared = self._app.manifest["connections"][connection.kind]
        self._fields: dict[str, Json] = {
            name: it
            for name, it in self._declared["fields"].items()
            if only is None or name in only
        }
        self._renewing = only is not None
        self._step: dict[str, Json] = {}
        self.connection = connection
        self.failure: str | None = None

    @property
    def data(self) -> dict[str, Json]:
        """For the subentry. The time makes it a change even when all else is as it was."""
        stored = {key: it for key, it in asdict(self.connection).items() if key != "title"}
        return stored | {"saved_at": utcnow().isoformat()}

    def schema(self) -> probatio.Schema:
        fields: dict[Any, Any] = {}
        for name, declared in self._fields.items():
            # A secret is never filled in, as that would send it to the browser.
            if declared.get("secret"):
                stays = name in self.connection.secrets and not (self._renewing or self._step)
                optional = declared.get("optional") or stays
                fields[(probatio.Optional if optional else probatio.Required)(name)] = PASSWORD
                continue
            shown = selector_of({"type": "string"} | declared)
            if choices := self._step.get("choices", {}).get(name):
                shown = {"select": {"options": choices, "mode": "dropdown"}}
            optional = declared.get("optional") or "default" in declared
            value = self.connection.values.get(name, declared.get("default"))
            marker = probatio.Optional if optional else probatio.Required
            fields[marker(name, description={"suggested_value": value})] = selector(shown)
        return probatio.Schema(fields)

    def placeholders(self, every_field: bool) -> dict[str, str]:
        """A form's labels can only come from translations, so the app's own words go above it."""
        notes = [] if self._step else [self._declared.get("description", "")]
        if link := self._step.get("link"):
            notes.append(f"<{quote(link, safe=':/?#&=%+,;@')}>")
        lines = (
            ": ".join(filter(None, (f"- **{readable(name)}**", it.get("description"))))
            for name, it in self._fields.items()
            if every_field or "description" in it
        )
        notes.append("\n".join(lines))
        if self.failure:
            notes.append(as_code(self.failure))
        return {"name": self._declared["name"], "notes": "\n\n".join(filter(None, notes))}

    async def answer(self, typed: Mapping[str, Any]) -> bool:
        """Take a filled form, and tell whether the connection is now ready to be saved."""
        self._take(typed)
        self.failure = None
        if "setup" not in self._declared:
            return True
        try:
            answer = conform(_ANSWER, await self._run_setup() or {})
        except (Error, ValueError) as error:
            self.failure = str(error)
            return False
        values = self.connection.values | answer.get("values", {})
        title = answer.get("title", self.connection.title)
        self.connection = replace(self.connection, values=values, title=title)
        if "step" not in answer:
            return True
        if answer["step"] in self._declared.get("steps", {}):
            self._step, self._fields = answer, self._declared["steps"][answer["step"]]
        else:
            self.failure = f'The app asks for the step "{answer["step"]}", which app.yaml lacks.'
        return False

    def _take(self, typed: Mapping[str, Any]) -> None:
        values, secrets = dict(self.connection.values), dict(self.connection.secrets)
        for name, declared in self._fields.items():
            given = plain(typed.get(name))
            if not declared.get("secret"):
                given = given.strip() if isinstance(given, str) else given
                values[name] = declared.get("default") if given in (None, "", []) else given
            elif given:
                secrets[name] = given
        self.connection = replace(self.connection, values=values, secrets=secrets)

    async def _run_setup(self) -> Json:
        kernel, who, draft = self._runtime.kernel, self._app.identity, ulid_now()
        contribute = self._runtime.configuration.contribute
        arguments = {"connection": self.connection.for_app(draft)}
        if self._step:
            arguments["step"] = self._step["step"]
        await contribute(draft, {self._app.name: Values(self.connection.named_secrets(draft))})
        try:
            calls = [[self._declared["setup"], arguments]]
            [job_id] = await kernel.call(who, "jobs.submit", calls=calls, retries=0)
            job = await kernel.wait(who, job_id, SETUP_SECONDS)
            if job["finished_at"] is None:
                await kernel.call(who, "jobs.cancel", job_id=job_id)
                raise Error(f"The app did not answer within {SETUP_SECONDS // 60} minutes.")
        finally:
            await contribute(draft, {})
        if job["error"]:
            raise Error(job["error"]["message"])
        return job["result"]
