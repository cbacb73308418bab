"""A user's browser on a Home Assistant of the harness. Needs Playwright and Chromium."""

import json
import re
import shutil
from typing import Any

from playwright.sync_api import Browser, ConsoleMessage, Page, Playwright, Request

from .client import Client

FOR_BROWSERS = "brands:\nlabs:\nrecorder:\n"
"""Configuration without which Home Assistant's own pages log errors."""


def launch_chromium(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))


class Visit:
    """A window that is logged in as `user`.

    `expected` is a pattern of console errors that are no fault. Other options go to Playwright's
    `new_context`.
    """

    def __init__(
        self,
        browser: Browser,
        user: Client,
        width: int = 1400,
        height: int = 900,
        expected: str | None = None,
        **options: Any,
    ) -> None:
        self.faults: list[str] = []
        """Errors in the console, and requests to any other host."""
        self._url, self._expected = user.url, expected
        self._context = browser.new_context(
            viewport={"width": width, "height": height}, service_workers="block", **options
        )
        login = {"hassUrl": user.url, "access_token": user.token, "expires": 2**53}
        self._context.add_init_script(f"localStorage.hassTokens = {json.dumps(json.dumps(login))}")
        self.page = self._context.new_page()
        self.page.on("console", self._on_console)
        self.page.on("pageerror", lambda error: self._note(f"{error}\n{error.stack}"))
        self.page.on("request", self._on_request)

    def open(self, path: str) -> Page:
        self.page.goto(self._url + path)
        return self.page

    def close(self) -> None:
        self._context.close()

    def _note(self, error: str) -> None:
        if not (self._expected and re.search(self._expected, error)):
            self.faults.append(error)

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self._note(f"{message.text} ({message.location['url']})")

    def _on_request(self, request: Request) -> None:
        if not request.url.startswith((self._url, "data:", "blob:")):
            self.faults.append(f"Asked for {request.url}")
