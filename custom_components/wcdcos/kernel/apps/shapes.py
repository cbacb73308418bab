"""The pieces that the schemas of app.yaml's sections are made of."""

from ...user.wcdcos.schema import Schema

TEXT: Schema = {"type": "string", "minLength": 1, "maxLength": 255}
FLAG: Schema = {"type": "boolean"}
IDENTIFIER: Schema = {
    "type": "string",
    "pattern": "[a-z][a-z0-9_]{0,63}",
    "title": "lower-case letters, digits and underscores",
}


def mapping(*required: str, **properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def by_identifier(schema: Schema) -> Schema:
    return {"type": "object", "propertyNames": IDENTIFIER, "additionalProperties": schema}
