"""What pages and mail say of a selection."""
