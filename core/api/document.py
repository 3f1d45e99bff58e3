"""Builds the OpenAPI document. Its libraries take several megabytes, so this is loaded only when it is asked for.

drf-spectacular builds the document with a placeholder wherever a model belongs. `add_models` then generates the schemas
of all the models together, so that two games may give a model the same name, and puts them in.
"""

from threading import Lock
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema
from pydantic import TypeAdapter

from accounts.authentication import BearerToken
from core.api.schema import DESCRIBED_MODELS, PLACEHOLDER_KEY, UNAPPLIED_DESCRIPTIONS, OfEveryGame, Schema

_applying = Lock()


class BearerTokenSchema(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    """Describes bearer tokens in the OpenAPI schema. drf-spectacular registers the class when it is defined."""

    target_class = BearerToken
    match_subclasses = True
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def apply_descriptions(endpoints: list[Any]) -> list[Any]:
    """Gives each view what `documented` was told of it. drf-spectacular calls this as its first step."""
    with _applying:
        for view, description in UNAPPLIED_DESCRIPTIONS:
            # A view with several methods has several descriptions, and each builds on the one before.
            if not hasattr(view.cls, "kwargs"):
                view.cls.kwargs = {"schema": AutoSchema}
            extend_schema(**description)(view)
        UNAPPLIED_DESCRIPTIONS.clear()
    return endpoints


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
    for index, (model, mode) in enumerate(DESCRIBED_MODELS):
        if isinstance(model, OfEveryGame):
            model = model.union()
        adapters.append((index, mode, TypeAdapter(model)))
    schemas_by_key, shared = TypeAdapter.json_schemas(adapters, ref_template="#/components/schemas/{model}")
    schemas = [schemas_by_key[index, mode] for index, mode, _adapter in adapters]

    components = {}
    for name, definition in shared["$defs"].items():
        components[name] = definition | {"title": _title(name)}

    document: Schema = _fill_placeholders(result, schemas)
    document["components"]["schemas"] = components
    return document
