"""A scripted model."""


def call(tool, /, **arguments):
    return {"tool": tool, "arguments": arguments}


def finish(answer="Done."):
    return {"tool": "finish", "answer": {"answer": answer}}


class Model:
    """Gives its replies in order, and then the last one again and again."""

    def __init__(self, system, *replies):
        self.replies = list(replies)
        self.prompts = []
        self.schemas = []
        system.home.model = self

    def __call__(self, prompt, schema):
        self.prompts.append(prompt)
        self.schemas.append(schema)
        reply = self.replies.pop(0) if self.replies[1:] else self.replies[0]
        if isinstance(reply, Exception):
            raise reply
        return reply() if callable(reply) else reply
