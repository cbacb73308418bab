"""How wcdcOS is doing, in figures that are fit to post in public."""

from ...kernel import SYSTEM
from ...user.wcdcos.values import Json
from ..setup.runtime import Runtime

# Not descriptions, settings, schedules or permissions, which tell of the user's home.
_COUNTED = ("requirements", "secrets", "settings", "collections", "triggers", "schedules")


async def status(runtime: Runtime) -> dict[str, Json]:
    kernel, sandbox = runtime.kernel, runtime.launcher.sandbox
    apps = (await kernel.call(SYSTEM, "apps.list"))["apps"]
    return {
        "sandbox": await sandbox.form(),
        "unsandboxed_apps": sorted(sandbox.unsandboxed),
        "database_bytes": await kernel.database_bytes(),
        "jobs": await kernel.call(SYSTEM, "jobs.counts"),
        "caches": await kernel.call(SYSTEM, "kernel.stats"),
        "apps": [_of_app(app) for app in apps],
    }


def _of_app(app: Json) -> Json:
    manifest = app["manifest"] or {}
    return {
        "name": app["name"],
        "shipped": app["shipped"],
        # A problem's cause may quote the app's code or data.
        "problem": app["problem"] and app["problem"]["code"],
        "workers": app["workers"],
        "network": manifest.get("network"),
        "counts": {
            "functions": len(app["functions"]),
            "exports": len(app["exports"]),
            **{section: len(manifest.get(section, ())) for section in _COUNTED},
        },
    }
