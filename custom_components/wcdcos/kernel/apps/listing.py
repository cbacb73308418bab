"""What callers may know about the apps."""

from dataclasses import asdict

from ...user.wcdcos.values import Json
from ..core.app import resolve, settings_of
from ..core.request import Name
from ..schedules.state import Request
from ..security.checks import may_run, require_run
from . import switching


def list_apps(request: Request) -> Json:
    """Each app with the exports that the caller may run. Administrators get the rest too."""
    system, who = request.system, request.who
    listed = []
    for name in sorted(system.apps.keys() | system.problems.keys()):
        app, problem = system.apps.get(name), system.problems.get(name)
        entry: dict[str, Json] = {"name": name, "exports": {}}
        if app:
            entry["exports"] = {
                export: app.functions[export] | options
                for export, options in app.exports.items()
                if may_run(who, app, export)
            }
        if who.is_admin:
            entry |= {
                "manifest": app and app.manifest,
                "functions": app.functions if app else {},
                "switches": switching.positions(system, app) if app else {},
                "shipped": bool(app and app.shipped),
                "workers": sum(worker.app.name == name for worker in system.workers),
                "secrets_set": sorted(system.vault.secrets(name)),
                "settings": app and settings_of(system, app),
                "problem": problem and asdict(problem) | {"message": problem.message},
            }
        if who.is_admin or entry["exports"]:
            listed.append(entry)
    return {"apps": listed}


def describe_function(request: Request, function: Name) -> Json:
    """What a function that the caller may run is for, and what it takes."""
    app, name = resolve(request.system, function, request.who.app)
    request.scope = f"app:{app.name}"
    require_run(request.who, app, name)
    return {key: app.description_of(name)[key] for key in ("kind", "description", "parameters")}
