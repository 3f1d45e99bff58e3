"""This is the control for a game's formulas, each of which can be put back to the author's by itself."""

from dataclasses import dataclass, field

from campaigns.house.controls import Context, Control, Group, Json


@dataclass
class Formula(Control):
    """This is the box for one formula. The author's is shown with the names that the reader knows."""

    typed: str = ""
    """This is the author's formula as the reader would type it."""

    def to_context(self, path: str, value: Json) -> Context:
        shown = self.typed if value == self.default else value
        return super().to_context(path, shown)

    def read(self, posted: Json, old: Json) -> Json:
        if posted == self.typed:
            return self.default
        return super().read(posted, old)


@dataclass
class FormulaGroup(Group):
    """This has a wide box for each formula, with the author's own beside it."""

    hint: str = ""
    """This says what a formula may hold."""
    authors: dict[str, str] = field(default_factory=dict)
    """These are the author's formulas in the reader's language."""
    widget = "formulas"

    def to_context(self, path: str, value: Json) -> Context:
        context = super().to_context(path, value)
        for box, (key, child) in zip(context["plain"], self.children.items(), strict=True):
            box["key"] = key
            box["authors"] = self.authors[key]
            box["rewritten"] = value[key] != child.default
        labels = [child.label for child in self.children.values()]
        any_rewritten = any(box["rewritten"] for box in context["plain"])
        return context | {"hint": self.hint, "told": " · ".join(labels), "opens": any_rewritten}
