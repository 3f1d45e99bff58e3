"""Regular expressions must match alike on every Python that the project supports."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("accounts", "alpha_site", "campaigns", "combat", "core", "rules", "sheets", "table")


def test_no_pattern_repeats_a_group_possessively():
    """Debian 12's Python 3.11.2 gets `(?:a|bc)*+` wrong. The atomic group `(?>(?:a|bc)*)` means the same."""
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    assert len(sources) > 100
    assert [path for path in sources if re.search(r"\)[*+?]\+", path.read_text())] == []
