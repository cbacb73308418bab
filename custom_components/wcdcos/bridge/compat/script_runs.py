"""Home Assistant's own script engine, made to say where a run stands and to go on from there.

The engine still decides modes, renders, tests, acts and traces, so a run behaves as its release of
Home Assistant has it. We only change the class of the run, to one that keeps a `Frame`.
"""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Protocol

import probatio
from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import script as engine
from homeassistant.helpers import template
from homeassistant.helpers.script import Script, ScriptRunResult
from homeassistant.helpers.script_variables import ScriptRunVariables
from homeassistant.helpers.service import ServiceParams
from homeassistant.helpers.trace import trace_path_get, trace_set_result
from homeassistant.util import dt as dt_util

from . import Reliance

if TYPE_CHECKING:
    from homeassistant.helpers.script import _QueuedScriptRun, _ScriptRun
else:
    # So that wcdcOS still loads if they are gone. The check then keeps this module out of use.
    _ScriptRun = getattr(engine, "_ScriptRun", object)
    _QueuedScriptRun = getattr(engine, "_QueuedScriptRun", _ScriptRun)

ACTING: ContextVar[Run | None] = ContextVar("wcdcos_acting", default=None)
"""The run whose action led here. Tasks inherit it, so that action may be long over."""

_LOOP = "repeat/sequence"
_CALL = ("action", "service_template", "entity_id", "target", "data", "data_template")


@dataclass(eq=False)
class Frame:
    """How far a list of steps has come. It holds at every `await`, so it can be stored at any."""

    index: int = 0
    step: dict[str, Any] = field(default_factory=dict)
    """How far the step at `index` has come."""
    blocks: dict[str, Frame] = field(default_factory=dict)
    """Those that the step has entered, by their path below it."""
    called: list[Frame] = field(default_factory=list)
    """The scripts and automations that the step waits for."""
    variables: Mapping[str, Any] = field(default_factory=dict)
    """A whole run has most of them, and a parallel branch its `wait`."""
    origin: dict[str, Any] = field(default_factory=dict)
    """For a whole run: what it is a run of."""
    has_turn: bool = False
    """It is not in line behind other runs."""
    doing: dict[str, Any] | None = None
    """For people to read. It is not stored with the rest."""

    def move(self, index: int) -> None:
        self.index, self.step, self.blocks, self.called, self.doing = index, {}, {}, [], None

    def walk(self) -> Iterator[Frame]:
        yield self
        for frame in (*self.blocks.values(), *self.called):
            yield from frame.walk()


class Watch(Protocol):
    caught: asyncio.Future[dict[str, Any]]
    """A trigger that the engine has missed."""

    def is_false_alarm(self, trigger: dict[str, Any] | None) -> bool: ...


class Keeper(Protocol):
    """Hears of all that a run does, with its blocks and the scripts that it waits for."""

    async def before_start(self, run: Run) -> None: ...

    async def before_step(self, run: Run) -> None: ...

    async def before_call(self, run: Run) -> ServiceParams | None:
        """The call to make, or None to pass over it."""

    async def call_failed(self, run: Run, error: HomeAssistantError) -> None: ...

    async def before_effect(self, run: Run, kind: str) -> bool:
        """Whether to take a `device`, `scene` or `event` step."""

    async def before_wait(self, run: Run, kind: str) -> None: ...

    def watch(self, run: Run) -> AbstractAsyncContextManager[Watch]: ...

    def waiting(self, run: Run, kind: str) -> None: ...

    def branch_ended(self) -> None: ...

    async def rejoin(self, run: Run) -> Any:
        """Go on with what the step had called, and give its response."""

    async def stop(self, run: Run, stop: Callable[[], Awaitable[None]]) -> None: ...

    def ended(self, run: Run, result: ScriptRunResult | None, error: BaseException | None) -> None:
        """For whole runs only. `error` is also given where the engine raises none."""


class _Given(template.Template):
    """Stands in a step for a part that has been rendered."""

    def __init__(self, value: Any, hass: HomeAssistant) -> None:
        super().__init__("", hass)
        self._value = value

    def async_render(self, *args: Any, **kwargs: Any) -> Any:
        return self._value


class _Once(template.Template):
    """Stands for a loop's count or items, which are rendered at its first turn only."""

    def __init__(self, config: Any, step: dict[str, Any], hass: HomeAssistant) -> None:
        super().__init__("", hass)
        self._config, self._step = config, step

    def async_render(self, variables: Any = None, *args: Any, **kwargs: Any) -> Any:
        if "over" not in self._step:
            self._step["over"] = template.render_complex(self._config, variables)
        return self._step["over"]


class Run(_ScriptRun):
    keeper: Keeper
    frame: Frame
    entity_id: str
    """The automation or script that these steps belong to."""
    path = ""
    resumed = False
    """The current step had begun before a restart."""
    awaited: list[Script]
    """Those that the current action is about to run to their end."""
    _abort: BaseException | None = None
    _kind = ""
    _watch: Watch | None = None

    def keep(self, keeper: Keeper, frame: Frame, entity_id: str) -> None:
        self.keeper, self.frame, self.entity_id, self.awaited = keeper, frame, entity_id, []
        if self._script.top_level:
            frame.variables = self._variables.local_scope
        elif branch := self._variables._parallel_data:
            branch.protected.update(frame.variables)
            frame.variables = branch.protected

    @property
    def script(self) -> Script:
        return self._script

    @property
    def config(self) -> dict[str, Any]:
        return self._action

    @property
    def variables(self) -> Mapping[str, Any]:
        return self._variables

    @property
    def context(self) -> Context:
        return self._context or Context()

    @property
    def stopping(self) -> asyncio.Future[None]:
        return self._stop

    @property
    def is_edited(self) -> bool:
        return self._script._unloaded

    @property
    def is_replaced(self) -> bool:
        runs = self._script._runs
        return self._script.script_mode == engine.SCRIPT_MODE_RESTART and runs[-1:] != [self]

    @property
    def is_in_line(self) -> bool:
        queued = self._script.script_mode == engine.SCRIPT_MODE_QUEUED
        return queued and not self.frame.has_turn and self._script._runs[0] is not self

    def note(self, message: str) -> None:
        """Say something in the script's log and in the step's trace."""
        self._log("%s", message, level=logging.WARNING)
        trace_set_result(wcdcos=message)

    async def async_run(self) -> ScriptRunResult | None:
        if not self._script.top_level:
            return await super().async_run()
        # Or a stop would not wait for `before_start` to give way.
        self._started = True
        try:
            await self.keeper.before_start(self)
        except BaseException as error:
            self._finish()
            self.keeper.ended(self, None, error)
            raise
        try:
            result = await super().async_run()
        except BaseException as error:
            self.keeper.ended(self, None, error)
            raise
        self.keeper.ended(self, result, self._abort)
        return result

    async def async_stop(self) -> None:
        if self._script.top_level:
            await self.keeper.stop(self, super().async_stop)
        else:
            await super().async_stop()

    async def cancel(self) -> None:
        await self.async_stop()
        self._script._changed()

    async def _async_step(self, log_exceptions: bool) -> None:
        frame = self.frame
        frame.has_turn = True
        if self._step < frame.index:
            return
        self.path = f"{trace_path_get()}/{self._step}"
        self.resumed = bool(frame.step or frame.blocks or frame.called)
        try:
            if "failure" in frame.step:
                # Its parallel branch had ended, and waited for the others.
                raise _failure_of(*frame.step["failure"])
            if self.resumed:
                self._action = {key: it for key, it in self._action.items() if key != "enabled"}
            else:
                await self.keeper.before_step(self)
            await super()._async_step(log_exceptions)
        except engine._ConditionFail:
            frame.move(len(self._script.sequence))
            raise
        except engine._StopScript:
            raise
        except Exception as error:
            frame.step["failure"], frame.doing = [_kind_of(error), str(error)], None
            self._abort = error
            raise
        if not self._stop.done():
            frame.move(self._step + 1)

    # Blocks

    async def _async_run_script(self, script: Script, *, parallel: bool = False) -> None:
        frame, key = self.frame, self._place_in_step()
        if key == _LOOP:
            turn = self._variables["repeat"]["index"]
            if turn < frame.step.get("turn", 0):
                return
            if turn > frame.step.get("turn", 0):
                frame.step["turn"], frame.blocks = turn, {}
        block = frame.blocks.setdefault(key, Frame())
        runs = _runs_of(script)

        def adopt(run: _ScriptRun) -> None:
            # It comes before the next `await`. Later runs of this block are not ours.
            runs.adopt = None
            take(run).keep(self.keeper, block, self.entity_id)

        runs.adopt = adopt
        try:
            await super()._async_run_script(script, parallel=parallel)
        finally:
            runs.adopt = None
            if parallel:
                self.keeper.branch_ended()
        if key == _LOOP:
            await self.keeper.before_step(self)

    def _place_in_step(self) -> str:
        return trace_path_get().removeprefix(f"{self.path}/")

    def _test_conditions(
        self, conditions: list[Any], name: str, condition_path: str | None = None
    ) -> bool | None:
        """What was decided before a restart stays decided."""
        if name in ("while", "until"):
            ahead = self.frame.step.get("turn", 0) - self._variables["repeat"]["index"]
            if ahead > 0 or (ahead == 0 and name == "while"):
                return name == "while"
        elif self.frame.blocks:
            block = "then" if name == "if" else f"{self._place_in_step()}/sequence"
            return block in self.frame.blocks
        return super()._test_conditions(conditions, name, condition_path)

    async def _async_step_repeat(self) -> None:
        repeat = dict(self._action["repeat"])
        for key in repeat.keys() & ("count", "for_each"):
            repeat[key] = _Once(repeat[key], self.frame.step, self._hass)
        self._action = self._action | {"repeat": repeat}
        await super()._async_step_repeat()

    # Actions

    async def _async_step_call_service(self) -> None:
        if self.frame.called:
            self._step_log("call service")
            task = self._hass.async_create_task(self.keeper.rejoin(self), eager_start=True)
            response = await self._async_run_long_action(task)
            if name := self._action.get("response_variable"):
                self._variables[name] = response
        elif call := await self.keeper.before_call(self):
            self._action = {key: it for key, it in self._action.items() if key not in _CALL} | {
                "action": f"{call['domain']}.{call['service']}",
                "data": _Given(call["service_data"], self._hass),
                "target": _Given(call["target"], self._hass),
            }
            try:
                with self._acting():
                    await super()._async_step_call_service()
            except HomeAssistantError as error:
                await self.keeper.call_failed(self, error)
                raise

    async def _async_step_device(self) -> None:
        await self._effect("device", super()._async_step_device)

    async def _async_step_scene(self) -> None:
        await self._effect("scene", super()._async_step_scene)

    async def _async_step_event(self) -> None:
        await self._effect("event", super()._async_step_event)

    async def _effect(self, kind: str, step: Callable[[], Awaitable[None]]) -> None:
        if await self.keeper.before_effect(self, kind):
            with self._acting():
                await step()

    @contextmanager
    def _acting(self) -> Iterator[None]:
        token = ACTING.set(self)
        try:
            yield
        finally:
            self.awaited = []
            # A coroutine that is dropped unfinished ends in another context.
            with suppress(ValueError):
                ACTING.reset(token)

    # Waits

    def _get_pos_time_period_template(self, key: str) -> timedelta:
        step, now = self.frame.step, dt_util.utcnow().timestamp()
        if "until" in step:
            # Never 0, at which the engine would not look at the triggers. A clock may be behind.
            return timedelta(seconds=min(max(step["until"] - now, 0.001), step["seconds"]))
        period = super()._get_pos_time_period_template(key)
        step |= {"until": now + period.total_seconds(), "seconds": period.total_seconds()}
        return period

    def _async_futures_with_timeout(self, timeout: Any) -> Any:
        """The engine comes here when it really has to wait."""
        self.frame.step["waits"] = True
        self.keeper.waiting(self, self._kind)
        return super()._async_futures_with_timeout(timeout)

    async def _may_wait(self, kind: str) -> bool:
        self._kind = kind
        await self.keeper.before_wait(self, kind)
        return not self._stop.done()

    async def _async_step_delay(self) -> None:
        if await self._may_wait("delay"):
            await super()._async_step_delay()

    async def _async_step_wait_template(self) -> None:
        if await self._may_wait("wait_template"):
            await super()._async_step_wait_template()

    async def _async_step_wait_for_trigger(self) -> None:
        if not await self._may_wait("wait_for_trigger"):
            return
        async with self.keeper.watch(self) as watch:
            self._watch = watch
            while not self._stop.done():
                await super()._async_step_wait_for_trigger()
                wait = self._variables["wait"]
                if wait["completed"] and not watch.is_false_alarm(wait["trigger"]):
                    return
                if watch.caught.done():
                    until, now = self.frame.step.get("until"), dt_util.utcnow().timestamp()
                    wait["remaining"] = until and max(until - now, 0.0)
                    wait |= {"completed": True, "trigger": watch.caught.result()}
                    return
                if not wait["completed"]:
                    return

    async def _async_wait_with_optional_timeout(
        self,
        futures: list[asyncio.Future[Any]],
        timeout_handle: asyncio.TimerHandle | None,
        timeout_future: asyncio.Future[None] | None,
        unsub: Callable[[], None],
    ) -> None:
        if self._kind == "wait_for_trigger" and self._watch:
            futures = [*futures, self._watch.caught]
            if self._watch.caught.done() and timeout_handle:
                timeout_handle.cancel()
                timeout_future = None
        await super()._async_wait_with_optional_timeout(
            futures, timeout_handle, timeout_future, unsub
        )


class _QueuedRun(Run, _QueuedScriptRun):
    pass


class _Runs(list[_ScriptRun]):
    """A script's runs. The engine adds each one just before it starts."""

    adopt: Callable[[_ScriptRun], None] | None = None

    def append(self, run: _ScriptRun) -> None:
        super().append(run)
        if self.adopt:
            self.adopt(run)


def _runs_of(script: Script) -> _Runs:
    if not isinstance(script._runs, _Runs):
        script._runs = _Runs(script._runs)
    return script._runs


def take(run: Any) -> Run:
    """Make a run that has not started ours. Call `keep` on it next."""
    run.__class__ = _QueuedRun if isinstance(run, _QueuedScriptRun) else Run
    return run  # type: ignore[no-any-return]


def context_of(run: Any) -> Context:
    return run._context  # type: ignore[no-any-return]


def follow(
    script: Script,
    before_run: Callable[[], Awaitable[None]],
    adopt: Callable[[Any], None],
    before_stop: Callable[[], None],
) -> None:
    """`before_run` comes before the mode is applied, and `adopt` gets each run that it allows."""

    async def run(*args: Any, **kwargs: Any) -> ScriptRunResult | None:
        await before_run()
        return await Script.async_run(script, *args, **kwargs)

    async def stop(*args: Any, **kwargs: Any) -> None:
        before_stop()
        await Script.async_stop(script, *args, **kwargs)

    _runs_of(script).adopt = adopt
    vars(script).update(async_run=run, async_stop=stop)


async def resume(
    script: Script, keeper: Keeper, frame: Frame, entity_id: str, context: Context
) -> ScriptRunResult | None:
    """Put a stored run among the script's runs, whatever its mode, and run it to its end."""
    kind = _QueuedRun if script.script_mode == engine.SCRIPT_MODE_QUEUED else Run
    variables = ScriptRunVariables.create_top_level(frame.variables)
    run = kind(script._hass, script, variables, context, script._log_exceptions)
    run.keep(keeper, frame, entity_id)
    list.append(script._runs, run)
    script._changed()
    # As at any start: automations may trigger themselves, and parallel calls are no recursion.
    callers = engine.script_stack_cv.get() if script.domain == "script" else None
    engine.script_stack_cv.set(list(callers or ()))
    try:
        return await asyncio.shield(asyncio.create_task(run.async_run(), eager_start=True))
    except asyncio.CancelledError:
        await run.cancel()
        raise


def is_timeout(error: BaseException) -> bool:
    """A wait has ended its run, as `continue_on_timeout: false` asks."""
    return _kind_of(error) == "timeout"


def is_abort(error: BaseException) -> bool:
    return isinstance(error, engine._AbortScript)


def _kind_of(error: BaseException) -> str:
    """As much as the steps around a failed one go by."""
    if is_abort(error):
        return "timeout" if isinstance(error.__cause__, TimeoutError) else "abort"
    mistake = isinstance(error, engine.CONFIGURATION_ERRORS)
    return "passable" if isinstance(error, HomeAssistantError) and not mistake else "mistake"


def _failure_of(kind: str, text: str) -> Exception:
    if kind in ("passable", "mistake"):
        return HomeAssistantError(text) if kind == "passable" else probatio.Invalid(text)
    error = engine._AbortScript(text)
    error.__cause__ = TimeoutError() if kind == "timeout" else None
    return error


# The methods of the engine's run that we count on, each with names that it must use.
_USES = {
    "async_run": {"_async_step", "_step", "_action", "_finish", "_started"},
    "async_stop": {"_stop", "_started"},
    "_async_step": {"trace_path", "_step"},
    "_async_run_script": {"async_run", "enter_scope"},
    "_async_run_long_action": {"_stop"},
    "_async_step_choose": {"_test_conditions", "_async_run_script"},
    "_async_step_if": {"_test_conditions", "_async_run_script"},
    "_async_do_step_repeat": {"_test_conditions", "render_complex", "async_render"},
    "_async_step_call_service": {"async_prepare_call_from_config", "_action", "_step_log"},
    "_async_step_delay": {"_get_pos_time_period_template", "_async_futures_with_timeout"},
    "_get_timeout_seconds_from_action": {"_get_pos_time_period_template"},
    "_async_step_wait_template": {"_async_futures_with_timeout"},
    "_async_step_wait_for_trigger": {
        "_async_futures_with_timeout",
        "_async_wait_with_optional_timeout",
    },
}


def _check(hass: HomeAssistant) -> bool:
    def parameters(function: Any) -> tuple[str, ...]:
        code = inspect.unwrap(function).__code__
        return tuple(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])

    theirs = engine._ScriptRun
    overridden = {*_USES, "_test_conditions", "_get_pos_time_period_template"} & vars(Run).keys()
    overridden |= {name for name in vars(Run) if name.startswith("_async_")}
    attributes = {"_runs", "_unloaded", "_hass", "_log_exceptions", "top_level"}
    return (
        all(parameters(getattr(theirs, it)) == parameters(getattr(Run, it)) for it in overridden)
        and all(uses <= set(getattr(theirs, it).__code__.co_names) for it, uses in _USES.items())
        and parameters(theirs.__init__)[1:]
        == ("hass", "script", "variables", "context", "log_exceptions")
        and issubclass(engine._QueuedScriptRun, theirs)
        and {"_runs", "append", "_ScriptRun"} <= set(Script.async_run.__code__.co_names)
        and attributes <= set(vars(Script)["__static_attributes__"])
        and callable(Script._changed)
        and all(
            hasattr(engine, it)
            for it in ("_AbortScript", "_ConditionFail", "_StopScript", "CONFIGURATION_ERRORS")
        )
        and hasattr(
            ScriptRunVariables.create_top_level().enter_scope(parallel=True)._parallel_data,
            "protected",
        )
    )


SCRIPT_RUNS = Reliance(
    "script_runs",
    _check,
    "Durable automations and scripts run as any other, so a restart ends their runs.",
)
