"""Holds the Python source of one template's function while it is being written."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from core.templating.runtime import Variables

Render = Callable[[Variables], str]


class Source:
    """The source has nothing that a user wrote. A template's own texts and names get into it only through `repr`."""

    def __init__(self, template_name: str | None) -> None:
        self._template_name = template_name
        self._lines = ["def render(variables):", "    html = ''"]
        self._depth = 1
        self._objects: dict[str, Any] = {}

    def name_for(self, value: object) -> str:
        """Returns a name by which the source can refer to an object, such as a filter."""
        name = f"{getattr(value, '__name__', 'value').strip('<>')}_{len(self._objects)}"
        self._objects[name] = value
        return name

    def call(self, function: object, *arguments: str) -> str:
        """Returns the source of a call. The arguments are source too."""
        return f"{self.name_for(function)}({', '.join(arguments)})"

    def new_local(self, stem: str) -> str:
        """Returns the name for a new local variable."""
        return f"{stem}_{len(self._lines)}"

    def line(self, code: str) -> None:
        self._lines.append("    " * self._depth + code)

    def output(self, code: str) -> None:
        """Adds the text that some source evaluates to."""
        self.line(f"html += {code}")

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        """Starts a block such as an `if`. The lines that are added meanwhile go inside it."""
        self.line(header)
        self._depth += 1
        self.line("pass")
        yield
        self._depth -= 1

    def to_function(self) -> Render:
        self.line("return html")
        code = compile("\n".join(self._lines), f"<template {self._template_name}>", "exec")
        exec(code, self._objects)
        function: Render = self._objects["render"]
        return function
