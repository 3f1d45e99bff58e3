"""These are the beginnings that many routes share, both for pages and in the API."""

CAMPAIGN = "campaigns/<id:campaign_id>/"
JOURNAL_PAGE = "pages/<id:page_id>/"
