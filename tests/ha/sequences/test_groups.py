"""How the actions for groups find a user."""

import pytest
from homeassistant.core import Context
from homeassistant.exceptions import ServiceValidationError


async def members(house):
    groups = (await house.act("get_groups", house.admin))["groups"]
    return next(group["members"] for group in groups if group["name"] == "family")


def change(house, action, user):
    data = {"group": "family", "user": user}
    context = Context(house.admin.id)
    return house.hass.services.async_call("wcdcos", action, data, True, context)


async def test_a_name_that_two_users_share_is_refused_and_a_person_is_taken(house, hass):
    first, second = await house.add_user("Ann"), await house.add_user("ann")
    hass.states.async_set("person.ann", "home", {"user_id": second.id})
    await house.act("create_group", house.admin, group="family")

    with pytest.raises(ServiceValidationError, match=f"ids: {first.id}, {second.id}"):
        await change(house, "add_group_member", "Ann")
    await change(house, "add_group_member", "person.ann")

    [member] = await members(house)
    assert second.id in str(member)


async def test_a_user_who_is_gone_can_be_taken_out_but_not_added(house, hass):
    ann = await house.add_user("Ann")
    await house.act("create_group", house.admin, group="family")
    await change(house, "add_group_member", "Ann")
    await hass.auth.async_remove_user(ann)

    await change(house, "remove_group_member", ann.id)

    assert await members(house) == []
    with pytest.raises(ServiceValidationError, match="There is no user"):
        await change(house, "add_group_member", ann.id)
