"""Describes the API with the pydantic models that also validate it, so the two cannot drift apart."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any, Literal, TypeVar

from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from pydantic import BaseModel, TypeAdapter

from core.api.examples import EXAMPLES
from core.web.problems import Problem
from rules import registry
from rules.core.commands.base import Address

F = TypeVar("F", bound=Callable[..., Any])
Mode = Literal["validation", "serialization"]

MARK = "x-model"
UPLOAD = {"type": "object", "required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}}
IDEMPOTENCY_KEY = OpenApiParameter("Idempotency-Key", str, "header", description="Makes a retry safe.")

_models: list[tuple[Any, Mode]] = []


def described(model: Any, mode: Mode = "validation") -> dict[str, Any]:
    """A stand-in for a model's schema. All are generated together, so that two games may use the same name."""
    _models.append((model, mode))
    return {MARK: len(_models) - 1}


def any_of(models: Iterable[Any]) -> Any:
    return reduce(or_, dict.fromkeys(models))


def commands_at(address: Address) -> Any:
    return any_of(command for game in registry.GAMES.values() for command in registry.commands(game, address).values())


def query_of(model: type[BaseModel]) -> list[OpenApiParameter]:
    fields = model.model_json_schema()["properties"]
    return [
        OpenApiParameter(name, each.get("anyOf", [each])[0], description=each.get("description", ""))
        for name, each in fields.items()
    ]


def documented(
    name: str,
    method: str,
    returns: Any,
    takes: Any = None,
    status: int = 200,
    parameters: Sequence[OpenApiParameter] = (),
) -> Callable[[F], F]:
    """`returns` is a model, or one or more media types; `takes` is a model, a schema, or `UPLOAD`."""
    answer = (
        {
            (status, media_type): {"type": "object" if media_type == "application/json" else "string"}
            for media_type in ([returns] if isinstance(returns, str) else returns)
        }
        if isinstance(returns, str | tuple)
        else {status: described(returns, "serialization")}
    )
    schema = takes if isinstance(takes, dict) else takes and described(takes)
    return extend_schema(
        operation_id=name,
        methods=[method],
        request=schema and {"multipart/form-data" if takes is UPLOAD else "application/json": schema},
        responses={**answer, "4XX": described(Problem, "serialization")},
        parameters=parameters,
        examples=[OpenApiExample(title, body, request_only=True) for title, body in EXAMPLES.get(name, {}).items()],
    )


def _title(name: str) -> str:
    """Generators name their classes by it. Where two games have an `Attack`, they become `AlphaAttack` and so on."""
    *modules, model = name.split("__")
    return modules[2].title() + model if modules[2:] and modules[2] in registry.GAMES else name


def add_models(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    inputs = [(index, mode, TypeAdapter(model)) for index, (model, mode) in enumerate(_models)]
    schemas, shared = TypeAdapter.json_schemas(inputs, ref_template="#/components/schemas/{model}")

    def filled(node: Any) -> Any:
        if isinstance(node, dict):
            return (
                schemas[node[MARK], _models[node[MARK]][1]] if MARK in node else {k: filled(v) for k, v in node.items()}
            )
        return [filled(each) for each in node] if isinstance(node, list) else node

    document: dict[str, Any] = filled(result)
    document["components"]["schemas"] = {name: each | {"title": _title(name)} for name, each in shared["$defs"].items()}
    return document
