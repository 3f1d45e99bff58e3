import json
import re

import pytest
from drf_spectacular.validation import validate_schema

from rules import registry


@pytest.fixture
def schema(client, db):
    return client.get("/api/v1/schema/").json()


def test_the_schema_is_valid_openapi_whose_references_all_resolve(schema):
    validate_schema(schema)
    assert (
        set(re.findall(r"#/components/schemas/([^\"]+)", json.dumps(schema))) == schema["components"]["schemas"].keys()
    )


def test_every_command_is_in_the_schema(schema):
    described = {
        each.get("properties", {}).get("type", {}).get("const") for each in schema["components"]["schemas"].values()
    }
    for game in registry.GAMES.values():
        for address in ("campaign", "character", "encounter"):
            assert registry.commands(game, address).keys() <= described


def test_models_that_share_a_name_are_titled_by_their_game(schema):
    titles = [component["title"] for component in schema["components"]["schemas"].values()]
    assert {"AlphaAttack", "InfinityAttack", "AlphaSheet"} <= set(titles)
    assert len(titles) == len(set(titles))
