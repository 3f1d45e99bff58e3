"""Describes the API with the pydantic models that also validate it, so that the two cannot drift apart.

This only takes notes, from which `core/api/document.py` builds the OpenAPI document when it is asked for.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, Literal, NamedTuple, TypeVar

from drf_spectacular.utils import OpenApiExample, OpenApiParameter
from pydantic import BaseModel

from core.api.examples import EXAMPLES
from core.web.problems import Problem
from rules import registry
from rules.core.commands.base import Address
from rules.core.game import Game

ViewFunction = TypeVar("ViewFunction", bound=Callable[..., Any])
Mode = Literal["validation", "serialization"]
"""pydantic describes a model in the first mode as a request holds it, and in the second as an answer does."""
Schema = dict[str, Any]

PLACEHOLDER_KEY = "x-model"
UPLOAD = {"type": "object", "required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}}
IDEMPOTENCY_KEY = OpenApiParameter("Idempotency-Key", str, "header", description="This makes a retry safe.")


class DescribedModel(NamedTuple):
    """Holds the pydantic model, the union of them, or the `OfEveryGame` that a placeholder stands for."""

    model: Any
    mode: Mode


DESCRIBED_MODELS: list[DescribedModel] = []
"""A placeholder holds an index into this list."""
UNAPPLIED_DESCRIPTIONS: list[tuple[Any, dict[str, Any]]] = []
"""Each is a view, with the arguments for drf-spectacular's `extend_schema`."""


def described(model: Any, mode: Mode = "validation") -> Schema:
    """Returns a placeholder for a model's schema."""
    index = len(DESCRIBED_MODELS)
    DESCRIBED_MODELS.append(DescribedModel(model, mode))
    return {PLACEHOLDER_KEY: index}


def any_of(models: Iterable[Any]) -> Any:
    """Returns the union of the models, as `A | B | C` would."""
    without_repeats = dict.fromkeys(models)
    return reduce(or_, without_repeats)


@dataclass(frozen=True)
class OfEveryGame:
    """Stands for the union of some models of every game, so that describing a view does not load the games."""

    models_of: Callable[[Game], Iterable[Any]]

    def union(self) -> Any:
        models: list[Any] = []
        for game in registry.GAMES.values():
            models.extend(self.models_of(game))
        return any_of(models)


def commands_at(address: Address) -> OfEveryGame:
    """Stands for every game's commands that can be sent to an address, such as "character"."""
    return OfEveryGame(lambda game: registry.commands(game, address).values())


def query_of(model: type[BaseModel]) -> list[OpenApiParameter]:
    """Returns a query parameter for each field of the model."""
    parameters = []
    for name, field_schema in model.model_json_schema()["properties"].items():
        description = field_schema.get("description", "")
        # An optional field is a union with null. A query has no null, so only the first alternative is described.
        if "anyOf" in field_schema:
            field_schema = field_schema["anyOf"][0]
        parameters.append(OpenApiParameter(name, field_schema, description=description))
    return parameters


def _request_schemas(takes: Any) -> dict[str, Schema] | None:
    """Returns the schema of the request's body by its media type, or None if there is no body."""
    if takes is None:
        return None
    if takes is UPLOAD:
        return {"multipart/form-data": UPLOAD}
    if isinstance(takes, dict):
        return {"application/json": takes}
    return {"application/json": described(takes)}


def _success_schemas(returns: Any, status: int) -> dict[Any, Schema]:
    """Returns the schemas of a successful answer, by its status, or by its status and media type."""
    if isinstance(returns, str):
        returns = (returns,)
    if not isinstance(returns, tuple):
        return {status: described(returns, "serialization")}

    schemas = {}
    for media_type in returns:
        json_type = "object" if media_type == "application/json" else "string"
        schemas[status, media_type] = {"type": json_type}
    return schemas


def documented(
    name: str,
    method: str,
    returns: Any,
    takes: Any = None,
    status: int = 200,
    parameters: Sequence[OpenApiParameter] = (),
) -> Callable[[ViewFunction], ViewFunction]:
    """Returns a decorator that describes one method of an API view, as the operation called `name`.

    `returns` is a model, a media type, or a tuple of media types. `takes` is a model, a schema, or `UPLOAD`.
    """
    responses = _success_schemas(returns, status)
    request = _request_schemas(takes)
    responses["4XX"] = described(Problem, "serialization")
    examples = []
    for title, body in EXAMPLES.get(name, {}).items():
        examples.append(OpenApiExample(title, body, request_only=True))
    description = {
        "operation_id": name,
        "methods": [method],
        "request": request,
        "responses": responses,
        "parameters": parameters,
        "examples": examples,
    }

    def note_description(view: ViewFunction) -> ViewFunction:
        UNAPPLIED_DESCRIPTIONS.append((view, description))
        return view

    return note_description
