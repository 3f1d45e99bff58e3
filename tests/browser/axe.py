"""Asks axe for the serious and critical accessibility faults of a page."""

from axe_playwright_python.base import AXE_SCRIPT

# Each rule has a fixed impact, so the rules of lesser impact need not run.
RUN = """async (scope) => {
    // A colour that is still fading has a different contrast at every moment.
    for (const animation of document.getAnimations()) animation.finish();
    const lesser = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(lesser.map((rule) => [rule.id, { enabled: false }]));
    const { violations } = await axe.run(scope ?? document, { rules, resultTypes: ["violations"] });
    return violations;
}"""


def serious_violations(page, scope=None):
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return [violation for violation in page.evaluate(RUN, scope) if violation["impact"] in ("serious", "critical")]
