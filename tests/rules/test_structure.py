"""What keeps the code in shape: no circle of imports, and checked changes."""

import textwrap

import grimp
import pytest
from mypy import api

from rules.core.time.clock import Clock

PACKAGES = ("accounts", "alpha_site", "campaigns", "combat", "core", "rules", "sheets", "table")


def test_no_module_imports_itself_through_others():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    # A play and its game refer to each other. This one import is only for the type checker.
    graph.remove_import(importer="rules.core.play", imported="rules.core.game")
    circles = [
        (module, imported)
        for module in graph.modules
        for imported in graph.find_modules_directly_imported_by(module)
        if module in graph.find_upstream_modules(imported)
    ]
    assert circles == []


def test_but_refuses_an_unknown_field():
    with pytest.raises(TypeError, match="Clock has no field 'minuets'"):
        Clock().but(minuets=1)


def test_mypy_catches_a_typo_in_a_change_and_in_a_bare_play(tmp_path):
    (config := tmp_path / "mypy.ini").write_text("[mypy]\nplugins = pydantic.mypy, tests.checked_changes\n")
    program = """
        from rules.core.play import Play

        def rule(play: Play) -> None:
            play["a"].but(name="fine")
            play["a"].but(nmae="x")
            play.change_fight(round="one")
            play.change_combatant("a", hiden=True)
            play.change_sheet("a", mony=1)
            play["a"].nmae
    """
    options = ["--config-file", str(config), "--cache-dir", str(tmp_path), "--follow-imports", "silent"]
    report, _, _ = api.run([*options, "-c", textwrap.dedent(program)])
    assert [int(line.split(":")[1]) for line in report.splitlines() if ": error" in line] == [6, 7, 8, 9, 10]
