"""Characters and campaigns, in and out of files. The formats and their limits are in docs/files.md."""
