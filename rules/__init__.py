"""The games as pure logic: no Django, no clock, and no randomness but the dice passed in."""

from rules.moved import keep_old_names

keep_old_names(
    {
        "rules.showing": "rules.shown.characters",
        "rules.tracker.showing": "rules.shown.encounters",
        "rules.alpha.showing": "rules.alpha.shown.sheet",
        "rules.alpha.panel": "rules.alpha.shown.panel",
        "rules.infinity.showing": "rules.infinity.shown.sheet",
        "rules.infinity.panel": "rules.infinity.shown.panel",
        "rules.arcana.showing": "rules.arcana.shown.sheet",
        "rules.arcana.table": "rules.arcana.shown.table",
        "rules.arcana.views": "rules.arcana.shown.views",
        "rules.showing:Breakdown": "rules.figures",
        "rules.showing:Call": "rules.figures",
        "rules.showing:Gauge": "rules.figures",
        "rules.showing:Health": "rules.figures",
        "rules.showing:Meter": "rules.figures",
        "rules.showing:Step": "rules.figures",
        "rules.showing:Value": "rules.figures",
        "rules.showing:Working": "rules.figures",
        "rules.showing:Card": "rules.shown.characters:Glance",
        "rules.showing:card": "rules.shown.characters:glance",
    }
)
