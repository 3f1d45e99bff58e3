"""Collects the warnings about one pasted entry."""

from rules.core.text import Text, phrase
from rules.games.infinity.paste.headings import parse_heading
from rules.games.infinity.paste.lines import Line
from rules.games.infinity.paste.numbers import has_digit, says_nothing
from rules.games.infinity.paste.splitting import Draft
from rules.games.infinity.words import WORDS

# Lines with these meanings are shown as they were written, so nothing in them can be missed.
TEXT_ONLY_MEANINGS = ("kind", "requires", "features", "effect", "other")
NAME_LABELS = ("名称", "名字")
# After a label that we do not know, a value that is longer than this is prose.
LONGEST_VALUE_WITH_DIGITS = 20
LONGEST_VALUE_WITHOUT_DIGITS = 6
# A warning quotes this many characters of a line.
LONGEST_QUOTE = 30


def _looks_like_a_rule(line: Line) -> bool:
    """Returns whether a line has a label that we read numbers from, or a label of its own before a short value."""
    if line.meaning:
        return line.meaning not in TEXT_ONLY_MEANINGS and not says_nothing(line.value)
    heading = parse_heading(line)
    if heading:
        return heading.is_upgrade
    if not line.label or not line.value or line.label in NAME_LABELS:
        return False
    if has_digit(line.value):
        return len(line.value) <= LONGEST_VALUE_WITH_DIGITS
    return len(line.value) <= LONGEST_VALUE_WITHOUT_DIGITS and not line.value.endswith("。")


def _quote(line: Line) -> Text:
    text = line.raw
    if len(text) > LONGEST_QUOTE:
        text = f"{text[:LONGEST_QUOTE]}…"
    return phrase(WORDS["quoted_line"], line=text)


class Report:
    """The warnings about one entry, and a record of which of its lines were read."""

    def __init__(self, entry_name: str) -> None:
        self.entry_name = entry_name
        self.warnings: list[Text] = []
        self.fully_read: dict[Line, bool] = {}
        """For each line that was looked at, this says whether all of it was read."""

    def warn(self, message_key: str, **values: object) -> None:
        """Adds the game's message with this key, filled in with the entry's name and these values."""
        self.warnings.append(phrase(WORDS[message_key], name=self.entry_name, **values))

    def excuse(self, lines: list[Line]) -> None:
        """Keeps lines out of the warning about unread lines, because another warning covers them."""
        for line in lines:
            self.fully_read[line] = True

    def warn_of_unread_lines(self, draft: Draft) -> None:
        """Adds one warning that quotes each line that was read only in part, or was passed over but may be a rule."""
        upgrade_headings = [rank.lines[0] for rank in draft.ranks if rank.heading.is_upgrade]
        distinct_lines = dict.fromkeys(draft.all_lines)
        quotes = []
        for line in distinct_lines:
            if line.raw == self.entry_name or says_nothing(line.value):
                continue
            if line in self.fully_read:
                is_unread = not self.fully_read[line]
            else:
                is_unread = _looks_like_a_rule(line) and line not in upgrade_headings
            if is_unread:
                quotes.append(_quote(line))
        if quotes:
            self.warn("warn_unread", lines=quotes)
