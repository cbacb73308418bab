import pytest


class Store:
    """The collection `c` of the app `app`, as an administrator reaches it."""

    def __init__(self, system):
        self.system = system

    async def __call__(self, verb, **arguments):
        place = {"scope": "app:app"} | ({} if verb == "batch" else {"collection": "c"})
        return await self.system.call(f"documents.{verb}", **place | arguments)

    async def ids(self, **query):
        return [it["id"] for it in await self.system.documents("app", "c", **query)]

    async def sql(self, query, *parameters):
        return await self.system.kernel.run(lambda it: it.db.column(query, parameters))


@pytest.fixture
async def store(system, install):
    await install("")
    return Store(system)
