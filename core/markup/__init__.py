"""Finds links and the GM's secrets in a Markdown text."""
