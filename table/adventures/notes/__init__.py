"""This package turns a folder of Markdown notes into pages of the journal, and pages into such a folder."""
