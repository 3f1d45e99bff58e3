"""The rules as people read them: the primers, the chapters, and the explanation of each term."""
