"""Membership, the one write path with its log and undo, and the live feed."""

from rules.moved import keep_old_names

keep_old_names(
    {
        "campaigns.commands": "campaigns.storage.commands",
        "campaigns.formats": "campaigns.storage.formats",
        "campaigns.records": "campaigns.storage.records",
        "campaigns.snapshot": "campaigns.storage.snapshot",
        "campaigns.undo": "campaigns.storage.undo",
        "campaigns.writes": "campaigns.storage.writes",
        "campaigns.bodies": "campaigns.web.bodies",
        "campaigns.downloads": "campaigns.web.downloads",
        "campaigns.language": "campaigns.web.language",
        "campaigns.middleware": "campaigns.web.middleware",
        "campaigns.problems": "campaigns.web.problems",
        "campaigns.history": "campaigns.logbook.history",
        "campaigns.log": "campaigns.logbook.log",
        "campaigns.replay": "campaigns.logbook.replay",
        "campaigns.members": "campaigns.membership.members",
        "campaigns.seats": "campaigns.membership.seats",
        "campaigns.queries": "campaigns.shown",
        "campaigns.queries:cards": "campaigns.shown:glances",
        "campaigns.queries:shelf_cards": "campaigns.shown:shelf_glances",
    }
)
