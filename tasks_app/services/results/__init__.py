"""What pages show of a selection."""
