import textwrap

import pytest

from tests.kernel.conftest import IMPORTS, OPEN_PERMISSIONS


@pytest.fixture
def install(system):
    """Install the app `app` from its code and its files, named as `pipelines_daily`."""

    async def install(code="", manifest="", name="app", **definitions):
        manifest = textwrap.dedent(manifest)
        if "permissions" not in manifest:
            manifest = OPEN_PERMISSIONS + manifest
        files = {f"{key.replace('_', '/', 1)}.yaml": text for key, text in definitions.items()}
        files["app.yaml"] = f"api: 1\nname: {name}\n{manifest}"
        await system.install(name, files | {"main.py": IMPORTS + textwrap.dedent(code)})

    return install


@pytest.fixture
def children(system):
    """A job's children, oldest first."""

    async def children(job_id):
        pipeline = (await system.job(job_id))["pipeline_id"]
        listed = await system.call("jobs.list", pipeline_id=pipeline, limit=1000)
        jobs = [
            await system.job(it["job_id"]) for it in listed["jobs"] if it["parent_id"] == job_id
        ]
        return sorted(jobs, key=lambda job: int(job["job_id"][1:]))

    return children
