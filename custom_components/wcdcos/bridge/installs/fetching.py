"""Gets an app's files from an address: an archive, or else a git repository."""

import asyncio
import json
import os
import sys
import tempfile
from asyncio.subprocess import DEVNULL, PIPE
from pathlib import Path

import aiohttp
from homeassistant.core import HomeAssistant
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from yarl import URL

from ...kernel import MOST_APP_BYTES
from ...user.wcdcos.errors import Invalid, NotFound, Unavailable
from ...user.wcdcos.values import MIB, Json
from . import archives

_MOST_SECONDS = 300
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=30, sock_read=60)
_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst")
_LOGIN = "It asks for a login. Give one in the address, as https://name:token@host/path."


async def fetch(
    hass: HomeAssistant, address: str, version: str | None, folder: str | None
) -> tuple[dict[str, bytes], dict[str, Json]]:
    """The app's files, and their origin: the `source`, and for git the `commit`."""
    url = _parsed(address)
    # HA's /tmp may be memory.
    work = await hass.async_add_executor_job(_work_folder, hass.config.cache_path("wcdcos"))
    try:
        archive, commit = Path(work.name, "archive"), None
        async with asyncio.timeout(_MOST_SECONDS):
            is_git = url.scheme == "git" or url.path.rstrip("/").endswith(".git")
            why_not = "It has none." if is_git else await _download(hass, url, archive)
            if why_not and url.path.lower().endswith(_ARCHIVES):
                raise NotFound(f"There is no archive at {_shown(url)}. {why_not}")
            if why_not:
                commit = await _export_commit(url, version, work.name, "" if is_git else why_not)
        files = await hass.async_add_executor_job(_read, archive, folder)
    except TimeoutError:
        raise Unavailable(f"Fetching {_shown(url)} took too long.") from None
    except OSError as error:
        raise Unavailable(f"The download could not be stored: {error}") from None
    finally:
        await hass.async_add_executor_job(work.cleanup)
    return files, {"source": _source(url, commit), "commit": commit, "folder": folder}


def _parsed(address: str) -> URL:
    try:
        url = URL(address.strip())
        if url.scheme in ("https", "http", "git") and url.host and url.port != 0:
            return url.with_fragment(None)
    except ValueError:
        pass
    raise Invalid("Give the address of a git repository or an archive, starting with https://.")


def _source(url: URL, commit: str | None) -> str:
    """Without a login, and alike for the usual spellings of one repository's address."""
    plain = str(url.with_user(None))
    return plain.rstrip("/").removesuffix(".git") if commit else plain


def _shown(url: URL) -> str:
    return str(url.with_user(None).with_query(None))


def _work_folder(cache: str) -> tempfile.TemporaryDirectory[str]:
    parent = Path(cache, "downloads")
    parent.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)


def _read(archive: Path, folder: str | None) -> dict[str, bytes]:
    with archive.open("rb") as file:
        return archives.app_in(file, folder)


async def _download(hass: HomeAssistant, url: URL, archive: Path) -> str | None:
    """Gives the reason if there is no archive."""
    try:
        async with async_get_clientsession(hass).get(url, timeout=_TIMEOUT) as response:
            if not response.ok:
                return _LOGIN if response.status == 401 else f"The answer was {response.status}."
            try:
                chunk = await response.content.readexactly(512)
            except asyncio.IncompleteReadError as short:
                chunk = short.partial
            if not archives.looks_like_one(chunk):
                return "The answer was a page or another kind of file."
            if (response.content_length or 0) > MOST_APP_BYTES:
                raise archives.too_large()
            file = await hass.async_add_executor_job(archive.open, "wb")
            try:
                while chunk:
                    await hass.async_add_executor_job(file.write, chunk)
                    if file.tell() > MOST_APP_BYTES:
                        raise archives.too_large()
                    chunk = await response.content.read(MIB)
            finally:
                await hass.async_add_executor_job(file.close)
    except aiohttp.ClientError as error:
        raise _failed(url, str(error) or type(error).__name__) from None
    return None


async def _export_commit(url: URL, version: str | None, folder: str, no_archive: str) -> str:
    task: dict[str, Json] = {"url": str(url), "version": version, "folder": folder}
    task |= {"most_bytes": MOST_APP_BYTES, "most_files": archives.MOST_FILES}
    # Home Assistant may have installed dulwich in a folder that only it knows of.
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "TMPDIR": folder}
    program = Path(__file__).with_name("git_export.py")
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", program, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=env
    )
    try:
        output, _ = await process.communicate(json.dumps(task).encode())
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    match json.loads(output or "{}"):
        case {"commit": str(commit)}:
            return commit
        case {"error": "too_large"}:
            raise archives.too_large()
        case {"error": "refused", "message": message}:
            raise NotFound(message)
        case {"error": "login"}:
            raise _failed(url, _LOGIN)
        case {"error": "no_repository"}:
            what = "archive or git repository" if no_archive else "git repository"
            raise NotFound(f"There is no {what} at {_shown(url)}. {no_archive}".strip())
        case answer:
            cause = answer.get("message", f"The git client ended with code {process.returncode}.")
            raise _failed(
                url, f"{no_archive} As a git repository: {cause}" if no_archive else cause
            )


def _failed(url: URL, cause: str) -> Unavailable:
    for private in filter(None, (url.raw_password, url.raw_user, url.raw_query_string)):
        cause = cause.replace(private, "…")
    return Unavailable(f"Could not fetch {_shown(url)}: {cause[:500]}")
