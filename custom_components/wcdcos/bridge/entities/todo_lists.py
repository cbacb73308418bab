"""A collection as a to-do list. An item has a `summary`, `done`, `due` and a `description`."""

from homeassistant.components.todo import TodoItem, TodoListEntity
from homeassistant.components.todo.const import TodoItemStatus, TodoListEntityFeature
from homeassistant.util.ulid import ulid_now

from ...kernel import SYSTEM
from ...user.wcdcos.values import Json
from .base import DeclaredEntity
from .data import moment_of

MOST_ITEMS = 1000


class DataList(DeclaredEntity, TodoListEntity):
    _attr_supported_features = (
        TodoListEntityFeature.CREATE_TODO_ITEM
        | TodoListEntityFeature.UPDATE_TODO_ITEM
        | TodoListEntityFeature.DELETE_TODO_ITEM
        | TodoListEntityFeature.SET_DUE_DATE_ON_ITEM
        | TodoListEntityFeature.SET_DUE_DATETIME_ON_ITEM
        | TodoListEntityFeature.SET_DESCRIPTION_ON_ITEM
    )

    async def async_update(self) -> None:
        """Open items first, so that those which are done never crowd them out."""
        place = {"scope": self.spec.scope, "collection": self._options["collection"]}
        documents: list[Json] = []
        for where in ({"done": {"ne": True}}, {"done": True}):
            cursor = None
            while (room := MOST_ITEMS - len(documents)) > 0:
                page = await self._kernel.call(
                    SYSTEM, "documents.find", **place, where=where, limit=room, cursor=cursor
                )
                documents += page["documents"]
                if not (cursor := page["cursor"]):
                    break
        self._attr_todo_items = list(map(_item_of, documents))

    async def async_create_todo_item(self, item: TodoItem) -> None:
        await self._change(items={ulid_now(): _fields_of(item)})

    async def async_update_todo_item(self, item: TodoItem) -> None:
        await self._change(items={item.uid: _fields_of(item)})

    async def async_delete_todo_items(self, uids: list[str]) -> None:
        await self._change(items=dict.fromkeys(uids))


def _item_of(document: Json) -> TodoItem:
    is_done = document.get("done") is True
    return TodoItem(
        uid=document["id"],
        summary=str(document.get("summary") or document["id"]),
        status=TodoItemStatus.COMPLETED if is_done else TodoItemStatus.NEEDS_ACTION,
        due=moment_of(document.get("due")),
        description=str(text) if (text := document.get("description")) else None,
    )


def _fields_of(item: TodoItem) -> dict[str, Json]:
    return {
        "summary": item.summary,
        "done": item.status == TodoItemStatus.COMPLETED,
        "due": item.due and item.due.isoformat(),
        "description": item.description,
    }
