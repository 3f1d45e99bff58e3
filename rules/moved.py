"""Keeps released names importable after they have moved. Each package lists its own in its `__init__`."""

import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType


class _OldNames(MetaPathFinder, Loader):
    def __init__(self, moved: Mapping[str, str]) -> None:
        self.moved = moved

    def find_spec(self, name: str, *ignored: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.moved else None

    def exec_module(self, stand_in: ModuleType) -> None:
        """An import gives whatever `sys.modules` holds afterwards, so the old name becomes the new module itself."""
        module = import_module(self.moved[stand_in.__name__])
        for old, new in self.moved.items():
            home, _, name = old.partition(":")
            if name and home == stand_in.__name__:
                new_home, _, new_name = new.partition(":")
                setattr(module, name, getattr(import_module(new_home), new_name or name))
        sys.modules[stand_in.__name__] = module


def keep_old_names(moved: Mapping[str, str]) -> None:
    """Takes `old.module` to `new.module`, and a name that went elsewhere from `old.module:name` to `module:name`."""
    sys.meta_path.append(_OldNames(moved))
