"""A subject is one thing that the GM can change from the Compare page: a field of the ruleset, or one archetype."""

from dataclasses import dataclass
from typing import Any

from campaigns.house.controls import Control, Group
from campaigns.house.forms import Forms
from combat.comparison.trials import comparison_for
from core.seats import Seat
from core.storage.house_rules import Rules
from rules.core.ruleset import Ruleset
from rules.core.text import Name


@dataclass(frozen=True)
class Subject:
    """`path` leads to the subject in the ruleset, and `control` is the form that the house rules have for it."""

    path: tuple[str, ...]
    name: Name
    control: Control

    def value_in(self, rules: Any) -> Any:
        """Returns the subject's part of some rules or of a posted form, or None if they lack it."""
        for step in self.path:
            rules = rules.get(step) if isinstance(rules, dict) else None
        return rules

    def put_in(self, rules: Rules, value: Any) -> None:
        """Replaces the subject's part of some rules."""
        *parent_names, last_name = self.path
        for name in parent_names:
            rules = rules[name]
        rules[last_name] = value

    def changes_in_words(self, before: Rules, after: Rules) -> list[str]:
        """Returns a phrase for each of the subject's values that differs, such as "HP bonus 0 → 3"."""
        return _differences(self.control, self.value_in(before), self.value_in(after))


def _differences(control: Control, before: Any, after: Any) -> list[str]:
    if before == after:
        return []
    if not isinstance(control, Group):
        return [f"{control.label} {_in_words(control, before)} → {_in_words(control, after)}"]
    phrases = []
    for name, child in control.children.items():
        phrases.extend(_differences(child, (before or {}).get(name), (after or {}).get(name)))
    return phrases


def _in_words(control: Control, value: Any) -> str:
    if value is True:
        return "✓"
    if value is None or value is False:
        return "—"
    return control.words(value) or "—"


def subjects_of(seat: Seat, ruleset: Ruleset) -> dict[str, Subject]:
    """Returns all that can be changed from the page, by its dotted path."""
    comparison = comparison_for(seat)
    forms = Forms(seat.campaign.game, ruleset)
    fields = forms.numbers().children
    subjects = [Subject((name,), fields[name].label, fields[name]) for name in comparison.adjustable]
    archetype_control = forms.entry(comparison.library)
    for key, archetype in ruleset.library(comparison.library).items():
        subjects.append(Subject((comparison.library, key), archetype.name, archetype_control))
    return {".".join(subject.path): subject for subject in subjects}
