"""Home Assistant's AI Tasks take attachments only from a media source."""

from homeassistant.components.media_player import MediaClass
from homeassistant.components.media_source import (
    BrowseMediaSource,
    MediaSource,
    MediaSourceItem,
    PlayMedia,
    Unresolvable,
)
from homeassistant.core import HomeAssistant

from .bridge.host.attachments import LENT, SOURCE


async def async_get_media_source(hass: HomeAssistant) -> MediaSource:
    return Attachments(SOURCE)


class Attachments(MediaSource):
    """Shows nothing, and serves nothing over HTTP."""

    name = "wcdcOS"

    async def async_resolve_media(self, item: MediaSourceItem) -> PlayMedia:
        if not (lent := item.hass.data.get(LENT, {}).get(item.identifier)):
            raise Unresolvable("There is no such attachment.")
        return PlayMedia("", lent[1], path=lent[0])

    async def async_browse_media(self, item: MediaSourceItem) -> BrowseMediaSource:
        return BrowseMediaSource(
            domain=SOURCE,
            identifier=None,
            media_class=MediaClass.APP,
            media_content_type="",
            title=self.name,
            can_play=False,
            can_expand=True,
            children=[],
        )
