"""What a campaign's characters can buy, in a game that has a catalogue."""
