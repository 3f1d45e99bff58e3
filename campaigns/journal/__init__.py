"""The journal holds a campaign's Markdown pages, with their links, their history and the GM's secret passages."""
