"""The secrets that the kernel has in memory."""

from dataclasses import dataclass

from ..core import request
from ..core.state import CoreState
from .vault import Vault


@dataclass(kw_only=True)
class SecurityState(CoreState):
    vault: Vault


Request = request.Request[SecurityState]
