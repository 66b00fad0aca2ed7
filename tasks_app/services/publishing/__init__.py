"""Tasks, campaigns and their teams."""
