"""Each app's requirements, installed from wheels into a folder of its own."""

import asyncio
import hashlib
import os
import re
import shutil
import sys
import sysconfig
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ...core.disk import sync_all
from .bytecode import Bytecode, run_python
from .launch import LaunchError

PYTHON_BUILD = f"{sys.version} {sysconfig.get_config_var('SOABI')}"
_COMPLETE = ".complete"
_EXTRA_INDEXES = "UV_EXTRA_INDEX_URL"


class Environments:
    """Builds `<folder>/<app>/<fingerprint>/`. Nothing in it is ever run outside a worker."""

    def __init__(self, folder: Path, bytecode: Bytecode) -> None:
        self._folder = folder
        self._bytecode = bytecode
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._provided: defaultdict[str, set[str]] = defaultdict(set)
        """A worker may still run in any of these, or the last good version may need one again."""

    async def provide(
        self, app: str, requirements: Sequence[str], kept: Iterable[Sequence[str]] = ()
    ) -> Path | None:
        """The app's environment, built if need be. Earlier ones are removed, unless `kept`."""
        wanted = {text: _parse(text) for text in requirements}
        home, target = self._folder / app, None
        async with self._locks[app]:
            if wanted:
                target = home / _fingerprint(wanted)
                if not await asyncio.to_thread((target / _COMPLETE).exists):
                    await self._build(target, wanted)
                self._provided[app].add(target.name)
            await asyncio.to_thread(
                _remove_all_but, home, self._provided[app].union(map(_fingerprint, kept))
            )
        return target

    async def keep_only(self, apps: Collection[str]) -> None:
        """Remove the environments of apps that are gone."""
        await asyncio.to_thread(_remove_all_but, self._folder, apps)

    async def _build(self, target: Path, wanted: dict[str, Requirement]) -> None:
        staging = await asyncio.to_thread(_make_staging, target)
        try:
            # uv refuses --no-compile-bytecode together with this variable.
            env = {k: v for k, v in os.environ.items() if k != "UV_COMPILE_BYTECODE"}
            code, errors = await _install(staging, wanted.values(), env)
            if code and (healthy := _without_failing_indexes(env, errors)):
                code, errors = await _install(staging, wanted.values(), healthy)
            if code:
                cause = " ".join(re.sub("[×│├╰─▶]", "", errors).split())
                cause = cause.removeprefix("error: ") or f"uv ended with code {code}"
                raise LaunchError("requirement_failed", cause, _at_fault(wanted, cause))
            await self._bytecode.refresh(staging)
            await asyncio.to_thread(_commit, staging, target)
        finally:
            await asyncio.to_thread(shutil.rmtree, staging, ignore_errors=True)


async def _install(
    folder: Path, wanted: Iterable[Requirement], env: dict[str, str]
) -> tuple[int, str]:
    return await run_python(
        *("-P", "-m", "uv", "pip", "install", "--quiet", "--color=never"),
        *("--python", sys.executable, "--target", str(folder)),
        # Building a source package would run its code. Links would lead out of reach.
        *("--only-binary=:all:", "--link-mode=copy", "--no-compile-bytecode"),
        # As Home Assistant does: its own index has only the versions that it needs itself.
        *("--index-strategy", "unsafe-first-match"),
        *("--", *map(str, wanted)),
        env=env,
    )


def _without_failing_indexes(env: dict[str, str], errors: str) -> dict[str, str] | None:
    """uv gives up when an extra index fails. Its files may lie anywhere on its host."""
    extra = env.get(_EXTRA_INDEXES, "").split()
    healthy = [url for url in extra if (urlsplit(url).hostname or url) not in errors]
    if healthy == extra:
        return None
    others = {name: value for name, value in env.items() if name != _EXTRA_INDEXES}
    return others | ({_EXTRA_INDEXES: " ".join(healthy)} if healthy else {})


def _fingerprint(requirements: Iterable[str]) -> str:
    recipe = "\n".join([PYTHON_BUILD, *sorted(str(_parse(it)) for it in set(requirements))])
    return hashlib.sha256(recipe.encode()).hexdigest()[:16]


def _parse(text: str) -> Requirement:
    """Accept a name with extras, versions and markers: no option, path or address."""
    try:
        requirement = Requirement(text)
    except InvalidRequirement as error:
        problem = str(error).splitlines()[0]
    else:
        # uv would fill HA's environment variables into an address, and take these for files.
        if not (requirement.url or re.search(r"\.(whl|zip|tgz|tar(\.\w+)?)$", requirement.name)):
            return requirement
        problem = "Files and addresses are not accepted; UV_FIND_LINKS adds a folder of wheels"
    message = f'"{text}" is not a requirement such as "httpx" or "httpx>=0.28". {problem}.'
    raise LaunchError("requirement_failed", message, text)


def _at_fault(wanted: dict[str, Requirement], cause: str) -> str:
    """The requirement that uv blames, or else the first."""
    for lead_in in ("you require ", "[`/]", " "):
        for text, requirement in wanted.items():
            if re.search(rf"{lead_in}{canonicalize_name(requirement.name)}(?![\w-])", cause):
                return text
    return next(iter(wanted))


def _make_staging(target: Path) -> Path:
    # A fresh name each time: the uv of a killed HA may still be writing to the last one.
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix="building-", dir=target.parent))


def _commit(staging: Path, target: Path) -> None:
    # Everything is on the disk before the name appears, so a power cut leaves all or nothing.
    (staging / _COMPLETE).touch()
    sync_all((*staging.rglob("*"), staging))
    shutil.rmtree(target, ignore_errors=True)
    staging.rename(target)


def _remove_all_but(folder: Path, names: Collection[str]) -> None:
    for path in list(folder.glob("*")):
        if path.name not in names:
            shutil.rmtree(path, ignore_errors=True)
