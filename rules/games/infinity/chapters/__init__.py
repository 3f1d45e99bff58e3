"""A chapter is a set of rules that a campaign can switch off and leave to its GM. Each chapter has a module here."""
