"""A mypy plugin. It gives `.but()`, and the methods of `Play` that call it, the state's fields as arguments."""

from functools import partial

from mypy.nodes import ARG_NAMED_OPT
from mypy.plugin import Plugin
from mypy.subtypes import find_member
from mypy.types import Instance, TypeVarType, get_proper_type
from pydantic.mypy import METADATA_KEY


def _instance(found):
    found = get_proper_type(found)
    return _instance(found.upper_bound) if isinstance(found, TypeVarType) else found


def _member(owner, name):
    return _instance(find_member(name, owner, owner)) if isinstance(owner, Instance) else None


CHANGED = {
    "but": lambda state: state,
    "change_fight": lambda play: _member(play, "fight"),
    "change_sheet": lambda play: _member(_member(play, "party").args[0], "sheet"),
    "change_combatant": lambda play: _instance(_member(_member(play, "fight"), "combatants").args[0]),
}


def _with_fields(changed, call):
    signature, state = call.default_signature, changed(_instance(call.type))
    if not isinstance(state, Instance) or METADATA_KEY not in state.type.metadata:
        return signature
    names = [name for name in state.type.metadata[METADATA_KEY]["fields"] if name not in signature.arg_names]
    return signature.copy_modified(
        arg_names=[*signature.arg_names[:-1], *names],
        arg_kinds=[*signature.arg_kinds[:-1], *[ARG_NAMED_OPT] * len(names)],
        arg_types=[*signature.arg_types[:-1], *(find_member(name, state, state) for name in names)],
    )


class CheckedChanges(Plugin):
    def get_method_signature_hook(self, fullname):
        changed = CHANGED.get(fullname.rpartition(".")[2])
        return partial(_with_fields, changed) if changed else None


def plugin(version):
    return CheckedChanges
