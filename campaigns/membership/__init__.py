"""Who sits at a campaign, and in what role."""
