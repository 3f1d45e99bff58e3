"""Describes the API with the pydantic models that also validate it, so that the two cannot drift apart.

drf-spectacular builds the OpenAPI document with a placeholder wherever a model belongs. `add_models` then generates
the schemas of all the models together, so that two games may give a model the same name, and puts them in.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any, Literal, NamedTuple, TypeVar

from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from pydantic import BaseModel, TypeAdapter

from core.api.examples import EXAMPLES
from core.web.problems import Problem
from rules import registry
from rules.core.commands.base import Address

ViewFunction = TypeVar("ViewFunction", bound=Callable[..., Any])
Mode = Literal["validation", "serialization"]
"""pydantic describes a model in the first mode as a request holds it, and in the second as an answer does."""
Schema = dict[str, Any]

PLACEHOLDER_KEY = "x-model"
UPLOAD = {"type": "object", "required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}}
IDEMPOTENCY_KEY = OpenApiParameter("Idempotency-Key", str, "header", description="This makes a retry safe.")


class DescribedModel(NamedTuple):
    """Holds a pydantic model, or a union of them, that a placeholder stands for."""

    model: Any
    mode: Mode


_models: list[DescribedModel] = []
"""A placeholder holds an index into this list."""


def described(model: Any, mode: Mode = "validation") -> Schema:
    """Returns a placeholder for a model's schema."""
    index = len(_models)
    _models.append(DescribedModel(model, mode))
    return {PLACEHOLDER_KEY: index}


def any_of(models: Iterable[Any]) -> Any:
    """Returns the union of the models, as `A | B | C` would."""
    without_repeats = dict.fromkeys(models)
    return reduce(or_, without_repeats)


def commands_at(address: Address) -> Any:
    """Returns the union of every game's commands that can be sent to an address, such as "character"."""
    commands: list[type] = []
    for game in registry.GAMES.values():
        commands.extend(registry.commands(game, address).values())
    return any_of(commands)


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
    return extend_schema(
        operation_id=name,
        methods=[method],
        request=request,
        responses=responses,
        parameters=parameters,
        examples=examples,
    )


def _title(component_name: str) -> str:
    """Returns the title of a model's schema, which generators of API clients use as the name of its class.

    Where two models share a name, pydantic adds their modules: `rules__games__alpha__commands__fighting__Attack`.
    For a game's model, that is shortened to the game and the model: `AlphaAttack`.
    """
    match component_name.split("__"):
        case ["rules", "games", game_id, *_, model_name]:
            return game_id.title() + model_name
        case _:
            return component_name


def _fill_placeholders(node: Any, schemas: list[Schema]) -> Any:
    """Returns a copy of a part of the document, with each placeholder replaced by the schema at its index."""
    if isinstance(node, list):
        return [_fill_placeholders(item, schemas) for item in node]
    if not isinstance(node, dict):
        return node
    if PLACEHOLDER_KEY in node:
        return schemas[node[PLACEHOLDER_KEY]]
    return {key: _fill_placeholders(value, schemas) for key, value in node.items()}


def add_models(result: Schema, **context: object) -> Schema:
    """Returns the OpenAPI document with the models' schemas in it. drf-spectacular calls this as its last step."""
    adapters = []
    for index, (model, mode) in enumerate(_models):
        adapters.append((index, mode, TypeAdapter(model)))
    schemas_by_key, shared = TypeAdapter.json_schemas(adapters, ref_template="#/components/schemas/{model}")
    schemas = [schemas_by_key[index, mode] for index, mode, _adapter in adapters]

    components = {}
    for name, definition in shared["$defs"].items():
        components[name] = definition | {"title": _title(name)}

    document: Schema = _fill_placeholders(result, schemas)
    document["components"]["schemas"] = components
    return document
