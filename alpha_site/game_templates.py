"""Gives a game the shared default for each template, and each partial, that it has not written itself."""

import re
from typing import Any

from django.template import Origin, TemplateDoesNotExist
from template_partials import loader  # type: ignore[import-untyped]

GAME_FOLDER = re.compile(r"^games/[^/]+/")
DEFAULT_FOLDER = "games/default/"


class Loader(loader.Loader):  # type: ignore[misc]  # the library has no type hints
    """Looks for `games/ID/panel.html#plans`, for example, and then for `games/default/panel.html#plans`."""

    def get_template(self, template_name: str, skip: list[Origin] | None = None) -> Any:
        try:
            return super().get_template(template_name, skip)
        except TemplateDoesNotExist:
            if not GAME_FOLDER.match(template_name):
                raise
        default_name = GAME_FOLDER.sub(DEFAULT_FOLDER, template_name)
        return super().get_template(default_name, skip)
