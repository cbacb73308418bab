"""The apps' secrets in Home Assistant's secrets.yaml."""

from pathlib import Path

import yaml
from homeassistant.util.yaml import load_yaml_dict

from ....user.wcdcos.yamlfile import text_of

NAME = "secrets.yaml"
_PREFIX = "wcdcos_"


def key(app: str, secret: str) -> str:
    return f"{_PREFIX}{app}_{secret}"


def read(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    values = load_yaml_dict(path)
    # YAML takes the PIN 0123 for the number 83, so all but text is taken as it was typed.
    typed = yaml.load(text_of(NAME, path.read_bytes()), yaml.BaseLoader)
    return {
        str(name): str(value if isinstance(value, str) else typed.get(name, value))
        for name, value in values.items()
        if str(name).startswith(_PREFIX) and value is not None
    }
