"""A list of targets, from its file to a campaign's tasks."""
