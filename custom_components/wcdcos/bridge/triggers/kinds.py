"""The six triggers, and the filters that each takes."""

from typing import Any, ClassVar, cast

import probatio
from homeassistant.const import CONF_ID, CONF_OPTIONS
from homeassistant.core import CALLBACK_TYPE, Context, HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.trigger import Trigger, TriggerActionRunner, TriggerConfig
from homeassistant.helpers.typing import ConfigType

from ...kernel import matches
from ..actions.fields import text
from .backlog import Payload
from .relay import Listener, get_relay

_PATTERNS = probatio.All(cv.ensure_list, [text])
_JOB_FILTERS: dict[Any, Any] = {
    probatio.Optional(name): _PATTERNS for name in ("function", "key", "job_id", "pipeline_id")
}
_ERROR_FILTER: dict[Any, Any] = {probatio.Optional("error_code"): _PATTERNS}


def _some_of(*choices: str) -> Any:
    return probatio.All(cv.ensure_list, [probatio.In(choices)])


def _value(payload: Payload, option: str) -> str | None:
    if option == "error_code":
        return cast(str | None, (payload["error"] or {}).get("code"))
    return payload.get("document_id" if option == "id" else option)


class _KernelTrigger(Trigger):
    """Each option lists patterns, one of which the event's value of that name must fit."""

    kind: ClassVar[str]
    description: ClassVar[str]
    filters: ClassVar[dict[Any, Any]]
    fixed: ClassVar[dict[str, list[str]]] = {}

    @classmethod
    async def async_validate_complete_config(
        cls, hass: HomeAssistant, complete_config: ConfigType
    ) -> ConfigType:
        """Filters may also stand beside `trigger`, as those of most triggers do."""
        config = dict(complete_config)
        # There, `id` is the trigger's own.
        names = {str(name) for name in cls.filters} - {CONF_ID}
        beside = {name: config.pop(name) for name in names & config.keys()}
        options = config.get(CONF_OPTIONS) or {}
        config[CONF_OPTIONS] = beside | options if isinstance(options, dict) else options
        return await super().async_validate_complete_config(hass, config)

    @classmethod
    async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
        schema = probatio.Schema({probatio.Optional(CONF_OPTIONS, default={}): cls.filters})
        return cast(ConfigType, schema(config))

    def __init__(self, hass: HomeAssistant, config: TriggerConfig) -> None:
        super().__init__(hass, config)
        options = (config.options or {}) | self.fixed
        # A field that was emptied in the editor filters nothing.
        self._patterns = {name: patterns for name, patterns in options.items() if any(patterns)}

    async def async_attach_runner(
        self, run_action: TriggerActionRunner, did_not_trigger: object = None
    ) -> CALLBACK_TYPE:
        def hear(payload: Payload, context: Context) -> None:
            run_action(payload, self.description.format_map(payload), context)

        return get_relay(self._hass).listen(Listener(self.kind, self._wants, hear))

    def _wants(self, payload: Payload) -> bool:
        return all(
            (value := _value(payload, name)) is not None
            and any(matches(pattern, value) for pattern in patterns)
            for name, patterns in self._patterns.items()
        )


class JobFinished(_KernelTrigger):
    kind = "job"
    description = "job {function} {state}"
    filters: ClassVar[dict[Any, Any]] = {
        **_JOB_FILTERS,
        **_ERROR_FILTER,
        probatio.Optional("state"): _some_of("succeeded", "failed", "cancelled"),
    }


class JobSucceeded(JobFinished):
    filters = _JOB_FILTERS
    fixed: ClassVar[dict[str, list[str]]] = {"state": ["succeeded"]}


class JobFailed(JobFinished):
    filters = _JOB_FILTERS | _ERROR_FILTER
    fixed: ClassVar[dict[str, list[str]]] = {"state": ["failed"]}


class DocumentChanged(_KernelTrigger):
    kind = "document"
    description = "document {change} in {collection}"
    filters: ClassVar[dict[Any, Any]] = {
        probatio.Optional("scope", default="app:home"): probatio.All(
            _PATTERNS,
            [probatio.Match(r"(app|process|pipeline):.+|\*$", "expected a scope such as app:home")],
        ),
        probatio.Optional("collection"): _PATTERNS,
        probatio.Optional("id"): _PATTERNS,
        probatio.Optional("change"): _some_of("created", "updated", "deleted"),
    }


class MessageReceived(_KernelTrigger):
    kind = "message"
    description = "message on {channel}"
    filters: ClassVar[dict[Any, Any]] = {
        probatio.Optional(name): _PATTERNS for name in ("channel", "sender")
    }


class ApprovalRequested(_KernelTrigger):
    kind = "approval"
    description = "approval requested"
    filters: ClassVar[dict[Any, Any]] = {probatio.Optional("function"): _PATTERNS}


TRIGGERS: dict[str, type[Trigger]] = {
    "job_succeeded": JobSucceeded,
    "job_failed": JobFailed,
    "job_finished": JobFinished,
    "document_changed": DocumentChanged,
    "message_received": MessageReceived,
    "approval_requested": ApprovalRequested,
}
