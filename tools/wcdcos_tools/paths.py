"""Where our files are, in a checkout and in an installed wheel."""

import os
from pathlib import Path

_HERE = Path(__file__).resolve().parent
_CHECKOUT = _HERE.parents[1]
_PACKAGED_INTEGRATION = _HERE.parent / "wcdcos" / "_integration"
_INSTALLED = _PACKAGED_INTEGRATION.is_dir()

INTEGRATION = _PACKAGED_INTEGRATION if _INSTALLED else _CHECKOUT / "custom_components" / "wcdcos"
SHIPPED_APPS = INTEGRATION / "apps"
EXAMPLES = (_HERE if _INSTALLED else _CHECKOUT) / "examples"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wcdcos"
