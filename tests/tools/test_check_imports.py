import pytest

from scripts.check_imports import violations


@pytest.mark.parametrize(
    ("module", "line", "allowed"),
    [
        ("kernel/a.py", "from ..user.wcdcos import abi", True),
        ("kernel/storage/__init__.py", "from ...user.wcdcos.abi import Frame", True),
        ("kernel/a.py", "from ..user.wcdcos import Context", False),
        ("kernel/a.py", "from .. import bridge", False),
        ("kernel/a.py", "def late():\n import homeassistant.core", False),
        ("bridge/a.py", "from ..user.wcdcos.worker import serve", True),
        ("bridge/a.py", "from ..sensor import Sensor", False),
        ("sensor.py", "from .bridge import jobs", True),
        ("sensor.py", "from .apps.accounting import money", False),
        ("user/wcdcos/a.py", "from ...kernel import storage", False),
        ("user/wcdcos/a.py", "import homeassistant", False),
        ("apps/accounting/a.py", "from wcdcos import Context\nfrom . import money", True),
        ("apps/accounting/a.py", "from ...kernel import storage", False),
    ],
)
def test_imports_point_one_way(tmp_path, module, line, allowed):
    (tmp_path / module).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / module).write_text(line)
    assert len(list(violations(tmp_path))) == (0 if allowed else 1)
