"""The base class of the route's commands."""

import builtins
from typing import Any

from pydantic import BaseModel

from rules.core.commands.base import Command


class RouteCommand(Command):
    """A command of this kind is addressed to the route. Only the GM may send it, unless a subclass says otherwise."""

    address = "route"
    concerns_everyone = True
    gm_only = True

    def fields_sent_for(self, model: builtins.type[BaseModel]) -> dict[str, Any]:
        """Returns the values that the sender gave for any of a model's fields. Defaults are left out."""
        return {name: getattr(self, name) for name in model.model_fields if name in self.model_fields_set}
