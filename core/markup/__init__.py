"""This package finds links and the GM's secrets in a Markdown text, without rendering it."""
