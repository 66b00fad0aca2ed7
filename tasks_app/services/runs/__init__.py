"""From prepared photos to a saved selection."""
