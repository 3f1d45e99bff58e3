"""Characters: their creation, sheets, notes and portraits."""

from rules.moved import keep_old_names

keep_old_names(
    {
        "sheets.search": "search.finding",
        "sheets.exchange.campaign_export": "transfer.exporting",
        "sheets.exchange.campaign_import": "transfer.importing",
        "sheets.exchange.campaign_file": "transfer.contents",
    }
)
