"""Fixtures that boot a real Home Assistant. See docs/development.md."""

from contextlib import ExitStack

import pytest

from wcdcos_tools.harness import HomeAssistant

_instances = []


def _launcher(tmp_path_factory):
    with ExitStack() as stack:

        def launch(*, apps=None, files=None, entry=True, **options):
            ha = stack.enter_context(HomeAssistant(tmp_path_factory.mktemp("ha"), **options))
            _instances.append(ha)
            stack.callback(_instances.remove, ha)
            ha.write_files(files or {})
            for name, app in (apps or {}).items():
                ha.write_app(name, app)
            ha.start()
            if entry:
                ha.add_integration()
            return ha

        yield launch


@pytest.fixture
def launch_ha(tmp_path_factory):
    """Boot a Home Assistant for this test alone.

    `apps` (name: files) and `files` are written before the boot, and `entry=False` leaves wcdcOS
    installed but not set up. All other options are those of `HomeAssistant`.
    """
    yield from _launcher(tmp_path_factory)


@pytest.fixture(scope="module")
def ha_options(request):
    """The options of `launch_ha` for the shared `ha`: the module's HA_OPTIONS."""
    return getattr(request.module, "HA_OPTIONS", {})


@pytest.fixture(scope="module")
def ha(tmp_path_factory, ha_options):
    """One Home Assistant for all tests of a module."""
    for launch in _launcher(tmp_path_factory):
        yield launch(**ha_options)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.failed:
        for instance in _instances:
            report.sections.append((f"Log of {instance.config}", instance.log()[-8000:]))
    return report
