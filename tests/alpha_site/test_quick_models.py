"""The server takes `__getattr__` away from pydantic's models, so none of them may depend on it."""

import subprocess
import sys

from django.urls import get_resolver
from pydantic import BaseModel

from rules.registry import GAMES

WITHOUT_THE_METHOD = """
from alpha_site import quick_models
from rules.registry import GAMES

quick_models.switch_on()
for game in GAMES.values():
    ruleset = game.ruleset({})
    assert not hasattr(ruleset, "__getattr__") and not hasattr(ruleset, "no_such_field")
    assert ruleset.fingerprint == ruleset.but().fingerprint
"""


def subclasses_of(model):
    for subclass in model.__subclasses__():
        yield subclass
        yield from subclasses_of(subclass)


def test_no_model_has_private_attributes_and_only_a_step_has_extra_fields():
    # These two load every model that the server has.
    assert get_resolver().url_patterns
    assert list(GAMES.values())
    models = [model for model in subclasses_of(BaseModel) if not model.__module__.startswith("tests.")]
    assert [model for model in models if model.__private_attributes__] == []
    # A step's extra fields are read through `model_extra`, which is an ordinary property.
    assert {model.__name__ for model in models if model.model_config.get("extra") == "allow"} == {"Step"}


def test_the_rules_work_without_it():
    subprocess.run([sys.executable, "-c", WITHOUT_THE_METHOD], check=True)
