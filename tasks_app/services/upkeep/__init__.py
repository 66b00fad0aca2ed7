"""Keeping an install whole: sweeps, checks and backups."""
