"""Making users and logging them in, the way that Home Assistant's own pages do."""

from .client import Client


def onboard(url: str, username: str, password: str) -> str:
    """Make the owner of a new Home Assistant, and return a long-lived token."""
    owner = {"name": username.title(), "username": username, "password": password}
    answer = Client(url).rest(
        "POST", "/api/onboarding/users", owner | {"client_id": f"{url}/", "language": "en"}
    )
    return _redeem(url, answer["auth_code"])


def add_user(admin: Client, username: str, password: str, group: str) -> str:
    """Make another user, and return a long-lived token."""
    login = {"username": username, "password": password}
    user = admin.command("config/auth/create", name=username.title(), group_ids=[group])["user"]
    admin.command("config/auth_provider/homeassistant/create", user_id=user["id"], **login)

    visitor, origin = Client(admin.url), f"{admin.url}/"
    start = {"client_id": origin, "redirect_uri": origin, "handler": ["homeassistant", None]}
    flow = visitor.rest("POST", "/auth/login_flow", start)
    done = visitor.rest(
        "POST", f"/auth/login_flow/{flow['flow_id']}", login | {"client_id": origin}
    )
    return _redeem(admin.url, done["result"])


def _redeem(url: str, code: str) -> str:
    grant = {"grant_type": "authorization_code", "code": code, "client_id": f"{url}/"}
    answer = Client(url).request("POST", "/auth/token", data=grant)
    answer.raise_for_status()
    session = Client(url, answer.json()["access_token"])
    try:
        return str(
            session.command("auth/long_lived_access_token", client_name="wcdcOS", lifespan=3650)
        )
    finally:
        session.disconnect()
