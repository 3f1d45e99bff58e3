"""The rules that a campaign can switch off and leave to its GM, a module for each."""
