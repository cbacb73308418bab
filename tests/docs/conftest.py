from tests.e2e.conftest import ha, ha_options  # noqa: F401
