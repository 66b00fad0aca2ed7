"""Where a volunteer should stand, and what to do about each photo."""
