"""The odds of a pool, which are shown before it is rolled."""

from rules.core.text import Text, phrase
from rules.dice.odds import Bar, Odds
from rules.dice.tray import MOST_DICE
from rules.games.infinity.checks.dice_pool import ALL_SUCCESSES, Pool
from rules.games.infinity.words import WORDS

MOST_BARS = 24
LEAST_CHANCE_FOR_A_BAR = 0.001


def outcomes(pool: Pool) -> dict[int, float]:
    """Returns the chance of each final number of successes, after losses and bonus successes."""
    chances: dict[int, float] = {}
    for on_dice, chance in enumerate(pool.chances):
        successes = pool.successes(on_dice)
        chances[successes] = chances.get(successes, 0) + chance
    return chances


def chance_to_beat(ours: Pool, theirs: Pool, by: int) -> float | None:
    """Returns the chance that our pool gets a success, and at least `by` more than theirs.

    Returns None if either pool is too large for its chances to be worked out.
    """
    if not ours.has_odds or not theirs.has_odds:
        return None

    # We go through our results from the lowest up. Each beats all that the last one beat, and perhaps some more.
    unbeaten = sorted(outcomes(theirs).items(), reverse=True)
    chance_they_are_beaten = 0.0
    chance_to_win = 0.0
    for our_successes, our_chance in sorted(outcomes(ours).items()):
        while unbeaten:
            their_successes, their_chance = unbeaten[-1]
            if their_successes + by > our_successes:
                break
            chance_they_are_beaten += their_chance
            unbeaten.pop()
        if our_successes:
            chance_to_win += our_chance * chance_they_are_beaten
    return min(1, chance_to_win)


def half_known_odds(own: Pool) -> Odds:
    """Returns what is shown when the other side's numbers are secret: the roller's own terms, and no chance."""
    return Odds(dice="DP", terms=own.terms, caption=WORDS["odds_unknown"])


def _bars(chances: dict[int, float], needed: int) -> tuple[Bar, ...]:
    """Returns the bars of a chart of the likeliest results, from the fewest successes to the most."""
    likeliest_first = sorted(chances, key=lambda successes: chances[successes], reverse=True)
    bars = []
    for successes in sorted(likeliest_first[:MOST_BARS]):
        if chances[successes] >= LEAST_CHANCE_FOR_A_BAR:
            bars.append(Bar(value=successes, chance=chances[successes], success=successes >= needed))
    return tuple(bars)


def _caption(pool: Pool, needed: int, usual_caption: Text | None) -> Text:
    """Returns the sentence that says what the roll needs, and what it loses."""
    if pool.lost_untrained == ALL_SUCCESSES:
        caption = WORDS["untrained_fails"]
    elif pool.is_chance and pool.luck:
        caption = phrase(WORDS["lucky_chance_die_hint"], face=pool.target)
    elif pool.is_chance:
        caption = WORDS["chance_die_hint"]
    else:
        caption = usual_caption or phrase(WORDS["needs_successes"], count=needed)

    if 0 < pool.lost_untrained < ALL_SUCCESSES:
        caption = phrase(WORDS["less_untrained"], needs=caption, lost=pool.lost_untrained)
    if pool.lost_lying_down:
        caption = phrase(WORDS["less_lying_down"], needs=caption)
    return caption


def odds_of(pool: Pool, needed: int, caption: Text | None = None) -> Odds:
    """Returns the odds of getting at least `needed` successes. A pool that is too large gets only its terms."""
    dice = f"{pool.size} DP ="
    if not pool.has_odds:
        return Odds(dice=dice, terms=pool.terms, caption=phrase(WORDS["no_odds_past"], most=MOST_DICE))

    chances = outcomes(pool)
    chance_to_pass = sum(chance for successes, chance in chances.items() if successes >= needed)
    return Odds(
        dice=dice,
        terms=pool.terms,
        chance=min(1, chance_to_pass),
        bars=_bars(chances, needed),
        caption=_caption(pool, needed, caption),
    )
