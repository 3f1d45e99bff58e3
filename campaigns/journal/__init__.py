"""The journal: Markdown pages with links, history, and passages for the GM alone."""
