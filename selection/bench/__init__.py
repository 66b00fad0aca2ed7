"""For research: scoring selections against a truth, and sweeping methods' settings."""
