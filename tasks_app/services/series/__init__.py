"""Time-lapses: aligning each side of a series, its frames and video, and the changes found."""
