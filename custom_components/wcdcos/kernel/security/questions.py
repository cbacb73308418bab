"""Lets callers ask what they may do, so that a view need not try and be refused."""

from ..core.request import Name, Request


def allowed(request: Request, targets: dict[str, list[Name]]) -> dict[str, list[str]]:
    """For each capability, those of its targets on which the caller has been granted it."""
    return {
        capability: [target for target in asked if request.who.may(capability, target)]
        for capability, asked in targets.items()
    }
