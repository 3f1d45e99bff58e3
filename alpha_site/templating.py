"""Loads templates without the white space that only lays out their source, and would be a third of every update."""

import re

from django.template import Origin
from django.template.loaders import filesystem

INDENTATION = re.compile(r"\n\s+")
CONTROL_LINE = re.compile(r"(?m)^((?:\{% (?:end)?(?:if|elif|else|for|empty|with|partialdef)\b(?:(?!%\}).)*%\})+)\n")


class Loader(filesystem.Loader):
    def get_contents(self, origin: Origin) -> str:
        return CONTROL_LINE.sub(r"\1", INDENTATION.sub("\n", super().get_contents(origin)))
