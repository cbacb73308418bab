"""What administrators decide about apps. The installer then moves the folders."""

from typing import Any

from ....user.wcdcos.errors import Conflict, Invalid, NotFound
from ....user.wcdcos.values import Json
from ...core.app import hosted_names
from ..asks import beyond
from ..sources import AppName
from ..state import AppsState, Request
from . import removal, table
from .table import Install, Package


def offer(
    request: Request, app: AppName, package: dict[str, Any], present: dict[str, Any] | None
) -> Json:
    """Take a package that is stored, and give its status. `present` is the app's folder as one."""
    system, install = request.system, _changeable(request, app)
    request.detail = _for_audit(package)
    last = install.package if present and install.state is None else None
    if not (present and last and package["source"] and package["source"] == last["source"]):
        reason = "another_source" if present or install.state else "new"
    elif present["digest"] == package["digest"] == last["digest"]:
        table.set_offer(system, app, None)
        request.changed = False
        return "unchanged"
    elif present["digest"] != last["digest"]:
        reason = "edited"
    elif beyond(package["asks"], table.known_asks(system, install)):
        reason = "asks_for_more"
    else:
        _place(system, install, package, present)
        return "installed"
    table.set_offer(system, app, package | {"reason": reason})
    return "needs_acceptance"


def accept(
    request: Request, app: AppName, present: dict[str, Any] | None, digest: str | None = None
) -> Json:
    """`digest` names the package that the administrator was shown."""
    system, install = request.system, _changeable(request, app)
    waiting = table.offers(system).get(app)
    package = waiting or (install.package if present else None)
    if package is None:
        raise NotFound(f'No app "{app}" waits to be accepted. Install it first.')
    if digest not in (None, package["digest"]):
        raise Conflict(f'Another version of "{app}" has come meanwhile. Look at that one first.')
    request.detail, request.changed = _for_audit(package), waiting is not None
    if waiting:
        _place(system, install, waiting, present)
    return "installed" if waiting else "unchanged"


def roll_back(request: Request, app: AppName, present: dict[str, Any] | None) -> Json:
    system, install = request.system, _changeable(request, app)
    if (package := install.previous) is None:
        raise NotFound(f'The app "{app}" has no earlier version to go back to.')
    request.detail = _for_audit(package)
    if beyond(package["asks"], table.known_asks(system, install)):
        table.set_offer(system, app, package | {"reason": "asks_for_more"})
        return "needs_acceptance"
    _place(system, install, package, present)
    return "installed"


def discard(request: Request, app: AppName) -> None:
    """Turn down the package that waits."""
    request.scope, request.changed = f"app:{app}", app in table.offers(request.system)
    table.set_offer(request.system, app, None)


def acknowledge(request: Request, app: AppName, seen: list[list[str]]) -> None:
    """An administrator has `seen` these of the asks that an edit added."""
    request.scope, request.detail = f"app:{app}", {"asks": seen}
    if loaded := request.system.apps.get(app):
        install = table.load(request.system, app)
        if not beyond(table.widened(install, loaded), seen):
            install.known = list(table.asks_of_app(loaded))
            table.save(request.system, install)


def remove(request: Request, app: AppName, delete_data: bool = False) -> None:
    system = request.system
    _refuse_own(system, app)
    install = table.load(system, app)
    request.scope, request.detail = f"app:{app}", {"delete_data": delete_data}
    was_here = (system.root / "apps" / app).exists() or install != Install(app)
    was_offered = app in table.offers(system)
    if not (was_here or was_offered or any(removal.holdings(system, app).values())):
        raise NotFound(f'There is no app "{app}".')
    table.set_offer(system, app, None)
    if was_offered and not (was_here or delete_data):
        return
    install.state, install.erase = "removing", delete_data or install.erase
    table.save(system, install)
    removal.begin(system, app)


def overview(request: Request) -> Json:
    """By app: what it came from, what waits for acceptance, and what needs a look."""
    system = request.system
    offers = table.offers(system)
    installs = {name: Install(name) for name in offers}
    installs |= {it.app: it for it in table.load_all(system)}
    return {name: _described(system, it, offers.get(name)) for name, it in sorted(installs.items())}


def _described(system: AppsState, install: Install, waiting: Package | None) -> Json:
    app = system.apps.get(install.app)
    is_here = app is not None or install.app in system.problems
    if waiting:
        known = table.known_asks(system, install) if is_here else []
        waiting = waiting | {
            "more": list(map(list, beyond(waiting["asks"], known))) if known else None,
            "inherits": removal.holdings(system, install.app),
        }
    return {
        "state": None if is_here and install.state in ("deleted", "removed") else install.state,
        "erased": bool(install.erase) and install.state == "removed",
        "package": install.package,
        "previous": install.previous,
        "offer": waiting,
        "widened": list(map(list, table.widened(install, app))) if app else [],
    }


def _changeable(request: Request, app: str) -> Install:
    request.scope = f"app:{app}"
    _refuse_own(request.system, app)
    install = table.load(request.system, app)
    if install.state == "removing":
        raise Conflict(f'The app "{app}" is still being removed. Try again once it is gone.')
    return install


def _refuse_own(system: AppsState, name: str) -> None:
    if name in hosted_names(system) or system.is_built_in(name):
        raise Invalid(f'The name "{name}" belongs to an app that is part of wcdcOS.')


def _place(system: AppsState, install: Install, package: Package, present: Package | None) -> None:
    last, running = install.package, system.apps.get(install.app)
    if present and present["asks"] and present["digest"] != package["digest"]:
        if last is None or last["digest"] != present["digest"]:
            install.previous = present
        elif install.previous is None or (running and running.digest == last["digest"]):
            # An update that never loaded is nothing to go back to.
            install.previous = last
    if install.previous and install.previous["digest"] == package["digest"]:
        install.previous = None
    install.package = {key: it for key, it in package.items() if key != "reason"}
    install.state, install.known, install.erase = "placing", package["asks"], False
    install.outdated = True
    table.save(system, install)
    table.set_offer(system, install.app, None)


def _for_audit(package: Package) -> dict[str, Json]:
    # An address may have a token in its query.
    source = package["source"] and package["source"].partition("?")[0]
    return {"source": source, "version": package["version"], "digest": package["digest"]}
