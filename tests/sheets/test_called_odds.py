"""A called check shows its odds for each way of answering it."""

import re

from tests.cast import Cast


def test_a_called_pool_gives_its_chance_with_willpower_too(db):
    cast = Cast("infinity")
    hero = cast.make({"attributes": {"strength": 2}}, cast.mei)
    cast.gm.do(cast.campaign, "call_check", characters=[hero], attribute="strength", dc=1)
    page = cast.mei.page(f"{cast.campaign}table/")
    form = re.search(r'<form class="call asked".*?</form>', page, re.DOTALL)[0]
    # Each die succeeds three times in ten, and willpower adds three dice to the two.
    assert re.findall(r"[\d.]+%", form) == [f"{1 - 0.7**2:.0%}", f"{1 - 0.7**5:.1%}"]
