"""Campaigns, their teams and their boards."""
