"""無限恐怖 (Terror Infinity): d10 pools and a track of three kinds of wound. See docs/rules/infinity.md."""
