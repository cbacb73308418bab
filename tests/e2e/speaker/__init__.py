"""A voice satellite without hardware. What it announces becomes the event `announced`."""

from homeassistant.components import assist_satellite, tts


class Voice(tts.TextToSpeechEntity):
    _attr_name = "Voice"
    _attr_default_language = "en"
    _attr_supported_languages = ("en",)

    async def async_get_tts_audio(self, message, language, options):
        return "mp3", b"silence"


class Kitchen(assist_satellite.AssistSatelliteEntity):
    _attr_name = "Kitchen"
    _attr_supported_features = assist_satellite.AssistSatelliteEntityFeature.ANNOUNCE

    async def async_announce(self, announcement):
        self.hass.bus.async_fire("announced", {"message": announcement.message})

    def async_get_configuration(self):
        raise NotImplementedError

    async def async_set_configuration(self, config):
        raise NotImplementedError

    def on_pipeline_event(self, event):
        pass


async def async_setup(hass, config):
    await hass.data["tts"].async_add_entities([Voice()])
    await hass.data["assist_satellite"].async_add_entities([Kitchen()])
    return True
