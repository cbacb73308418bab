"""Why a provider stopped. Its integration says so only in an error's key or its words.

If those change, a refusal or a cut-off answer counts as a failure of the provider.
"""

import re

from homeassistant.exceptions import HomeAssistantError

_REFUSED = re.compile(
    "api_refusal|content filter triggered|blocked due to content"
    r"|Reason: \S*(SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII)"
)
_CUT_OFF = re.compile(
    "response_max_tokens|response_context_window_exceeded|max output tokens reached"
    r"|Reason: \S*MAX_TOKENS"
)


def is_refusal(error: HomeAssistantError) -> bool:
    return bool(_REFUSED.search(error.translation_key or str(error)))


def is_cut_off(error: HomeAssistantError) -> bool:
    return bool(_CUT_OFF.search(error.translation_key or str(error)))
