"""Accounts, invitations and volunteers."""
