"""The form in which an administrator sets an app's secrets and settings."""

from collections.abc import Iterable, Mapping
from typing import Any

import probatio
from homeassistant.config_entries import ConfigFlowResult, OptionsFlow
from homeassistant.helpers.selector import selector

from ....kernel import App
from ....user.wcdcos.values import Json
from ...actions.fields import plain
from ...actions.forms import selector_of
from ...repairs.issues import as_code
from ..runtime import RUNNING
from . import SETTINGS

PASSWORD = selector({"text": {"type": "password", "autocomplete": "off"}})

# No secret or setting can have this name.
_FORGET = "forget-secrets"
_TYPES = {bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


def with_secrets(
    options: Mapping[str, Json], app: str, typed: Mapping[str, str], forget: Iterable[str] = ()
) -> dict[str, Json]:
    """The entry's options after a form. A secret that was left empty stays as it is."""
    own = options.get(app, {})
    secrets = {name: it for name, it in own.get("secrets", {}).items() if name not in forget}
    secrets |= {name: it for name, it in typed.items() if it}
    return {**options, app: own | {"secrets": secrets}}


class SettingsFlow(OptionsFlow):
    _app: App

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        if RUNNING not in self.hass.data:
            return self.async_abort(reason="not_running")
        apps = {
            name: app
            for name, app in sorted(self.hass.data[RUNNING].kernel.apps.items())
            if app.manifest["secrets"] or app.manifest["settings"]
        }
        if not apps:
            return self.async_abort(reason="nothing_to_set")
        if user_input is None or user_input["app"] not in apps:
            schema = {probatio.Required("app"): selector({"select": {"options": list(apps)}})}
            return self.async_show_form(step_id="init", data_schema=probatio.Schema(schema))
        self._app = apps[user_input["app"]]
        return await self.async_step_app()

    async def async_step_app(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        name, manifest = self._app.name, self._app.manifest
        if user_input is None:
            return self.async_show_form(
                step_id="app",
                data_schema=self._schema(),
                description_placeholders={"app": name, "notes": self._notes()},
            )
        typed = {secret: user_input.get(secret, "") for secret in manifest["secrets"]}
        options = with_secrets(self.config_entry.options, name, typed, user_input.get(_FORGET, ()))
        # A default is not stored, so that it follows the app.
        options[name]["settings"] = {
            setting: _whole(plain(user_input[setting]), declared.get("default"))
            for setting, declared in manifest["settings"].items()
            if setting in user_input and user_input[setting] != declared.get("default")
        }
        await self.hass.data[SETTINGS].save(options)
        return self.async_create_entry(data=options)

    def _schema(self) -> probatio.Schema:
        manifest = self._app.manifest
        stored = self.config_entry.options.get(self._app.name, {})
        # A secret is never filled in, as that would send it to the browser.
        fields: dict[Any, Any] = {probatio.Optional(name): PASSWORD for name in manifest["secrets"]}
        for name, declared in manifest["settings"].items():
            default = declared.get("default")
            current = {"suggested_value": stored.get("settings", {}).get(name, default)}
            shown = selector_of({"type": _TYPES.get(type(default), "string")} | declared)
            fields[probatio.Optional(name, description=current)] = selector(shown)
        if secrets := list(stored.get("secrets", ())):
            choice = {"select": {"options": secrets, "multiple": True, "mode": "list"}}
            fields[probatio.Optional(_FORGET)] = selector(choice)
        return probatio.Schema(fields)

    def _notes(self) -> str:
        """A form's labels can only come from translations, so the app's own words go above it."""
        notes = {
            name: ": ".join(declared[key] for key in ("name", "description") if key in declared)
            for name, declared in self._app.manifest["settings"].items()
        }
        return "\n".join(f"- {as_code(name)} {as_code(it)}" for name, it in notes.items() if it)


def _whole(value: Json, default: Json) -> Json:
    """The number selector gives 5.0 for 5, which an app could not count with."""
    whole = isinstance(value, float) and value.is_integer() and not isinstance(default, float)
    return int(value) if whole else value
