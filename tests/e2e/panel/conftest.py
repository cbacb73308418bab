"""One Home Assistant and one Chromium for all the tests of the panel."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from wcdcos_tools.harness import HomeAssistant
from wcdcos_tools.harness.browser import FOR_BROWSERS, Visit, launch_chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def ha(tmp_path_factory):
    configuration = FOR_BROWSERS + "input_boolean: {lamp: }\nscript: !include scripts.yaml"
    with HomeAssistant(tmp_path_factory.mktemp("ha"), configuration=configuration) as ha:
        ha.write_files({"scripts.yaml": ""})
        ha.start()
        ha.add_integration()
        yield ha


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def visit(ha, browser):
    """Open a path such as "/wcdcos/jobs" and give its page. Options are those of `Visit`.

    The test fails if the page logs an error or asks another host for anything.
    """
    visits = []

    def visit(path, user=ha, **options):
        visits.append(Visit(browser, user, **options))
        return visits[-1].open(path)

    yield visit
    for each in visits:
        each.close()
    assert [fault for each in visits for fault in each.faults] == []


@pytest.fixture(scope="module")
def tidy_apps(ha):
    """Remove the apps that a module adds, so that their schedules and triggers reach no other."""
    before = set(ha.config.glob("wcdcos/apps/*"))
    yield
    for folder in set(ha.config.glob("wcdcos/apps/*")) - before:
        shutil.rmtree(folder)
    ha.call("wcdcos.reload")
