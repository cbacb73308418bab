"""What a user who is no administrator reaches of the automations' data."""

import pytest
from homeassistant.exceptions import ServiceValidationError

from custom_components.wcdcos.kernel import Identity

PLACE = {"collection": "c", "id": "a"}
PUT = {"action": "wcdcos.put_document", "data": PLACE | {"data": {"n": 1}}}
WITH_CODE = {"action": "persistent_notification.create", "data": {"message": "code 4711"}}


async def test_app_home_is_open_to_a_users_scripts_and_not_to_the_user(house):
    ann = await house.add_user("ann")
    await house.define(store=[PUT])

    with pytest.raises(ServiceValidationError, match="app:home"):
        await house.act("put_document", ann, **PUT["data"])
    assert (await house.run(PUT, user=ann))["state"] == "failed"
    assert (await house.act("get_document", **PLACE))["document"] is None

    await house.act("script.store", ann)
    assert (await house.act("delete_document", **PLACE))["document"]
    for job in ({"script": "script.store"}, {"sequence": [{"action": "script.store"}]}):
        assert (await house.run(**job, user=ann))["state"] == "succeeded"
        assert (await house.act("delete_document", **PLACE))["document"]
    with pytest.raises(ServiceValidationError, match="app:home"):
        await house.act("get_document", ann, **PLACE)

    grant = {"group": "users", "capability": "documents.*", "target": "app:home"}
    await house.act("grant", house.admin, **grant)
    await house.act("put_document", ann, **PUT["data"])
    await house.act("revoke", house.admin, **grant)
    with pytest.raises(ServiceValidationError, match="app:home"):
        await house.act("delete_document", ann, **PLACE)


async def test_an_actions_data_is_shown_only_to_those_who_may_see_its_source(house):
    ann, bob = await house.add_user("ann"), await house.add_user("bob")
    submit = {"action": "wcdcos.submit_sequence", "data": {"sequence": [WITH_CODE]}}
    await house.define(door=[WITH_CODE], submits=[submit])
    await house.act("grant", house.admin, group="users", capability="jobs.read", target="*")

    await house.submit(WITH_CODE)
    await house.submit(script="script.door", user=ann)
    await house.act("script.submits", ann)
    await house.submit(WITH_CODE, user=ann)

    async def shown_to(user):
        jobs = [await house.act("get_job", user, job_id=f"j{it}") for it in (1, 2, 3, 4)]
        return ["4711" in str(job) for job in jobs]

    assert await shown_to(house.admin) == [True] * 4
    assert await shown_to(ann) == [False, False, False, True]
    assert await shown_to(bob) == [False] * 4
    listed = await house.kernel.call(Identity.user(bob.id, False), "jobs.browse")
    assert [job["arguments"] for job in listed["jobs"]] == ["{}"] * 4
