"""A task's or a campaign's photos, in the forms that other tools read."""
