"""Submitting, looking at and steering jobs."""

from homeassistant.core import HomeAssistant, SupportsResponse
from homeassistant.helpers import config_validation as cv
from probatio import All, Optional, Required

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json
from .calls import ActionCall, forward, register_action
from .exports import arguments_for
from .fields import JOB_OPTIONS, PAGE, duration, job_options, text
from .words import Words

ONLY, OPTIONAL = SupportsResponse.ONLY, SupportsResponse.OPTIONAL

_JOB = {Required("job_id"): text}
_SUBMIT = {Required("function"): text, Optional("arguments"): dict, **JOB_OPTIONS}
_LIST = {
    Optional("state"): All(cv.ensure_list, [text]),
    **{Optional(name): text for name in ("function", "app", "pipeline_id", "parent_id", "key")},
    **PAGE,
}
_CANCEL = {Optional("job_id"): text, Optional("key"): text, Optional("force"): cv.boolean}
_QUEUE = {
    Required("queue"): text,
    Optional("concurrency"): object,
    Optional("interval"): duration,
    Optional("pause"): duration,
}


async def async_setup(hass: HomeAssistant) -> None:
    register_action(hass, "submit_job", _submit, _SUBMIT, OPTIONAL)
    register_action(hass, "get_job", forward("jobs.inspect"), _JOB, ONLY)
    register_action(hass, "wait_for_job", _wait, {**_JOB, Optional("timeout"): duration}, OPTIONAL)
    register_action(hass, "get_jobs", forward("jobs.list"), _LIST, ONLY)
    register_action(hass, "cancel_job", forward("jobs.cancel"), _CANCEL, OPTIONAL)
    register_action(hass, "retry_job", forward("jobs.retry"), _JOB, OPTIONAL)
    register_action(hass, "configure_queue", forward("queues.configure"), _QUEUE)


async def _submit(action: ActionCall) -> Json:
    function = action.data["function"]
    # Its arguments say what has been checked, so only submit_sequence may write them.
    if function == "home.sequence":
        raise Invalid(Words("sequence_as_job"))
    arguments = arguments_for(action.kernel, function, action.data.get("arguments", {}))
    [job_id] = await action.syscall(
        "jobs.submit", calls=[[function, arguments]], **job_options(action.data)
    )
    return {"job_id": job_id}


async def _wait(action: ActionCall) -> Json:
    return await action.wait(action.data["job_id"], action.data.get("timeout"))
