import pytest

from tests.accounting.app.books import APP, Books


@pytest.fixture
async def books(system):
    await system.install(APP)
    return Books(system)
