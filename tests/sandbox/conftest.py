import sys

import pytest

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture(params=["namespaces", "landlock"])
async def rig(request, tmp_path):
    from tests.sandbox.rig import Rig

    async with Rig(tmp_path, form=request.param) as rig:
        yield rig
