"""Loads templates without the white space that only lays out their source. It would be a third of every update."""

import re

from django.template import Origin
from django.template.loaders import filesystem

INDENTATION = re.compile(r"\n\s+")
CONTROL_LINE = re.compile(r"(?m)^((?:\{% (?:end)?(?:if|elif|else|for|empty|with|partialdef)\b(?:(?!%\}).)*%\})+)\n")
"""This finds a line that holds only tags which print nothing, such as `{% if … %}` and `{% endfor %}`."""


class Loader(filesystem.Loader):
    """Removes indentation, blank lines, and the line break after each line of control tags."""

    def get_contents(self, origin: Origin) -> str:
        source = super().get_contents(origin)
        unindented = INDENTATION.sub("\n", source)
        return CONTROL_LINE.sub(r"\1", unindented)
