"""What every service may use: jobs, asking for a run, locks, files, the cache and mail."""
