"""A selection written out: as the result JSON, or as one self-contained HTML page."""
