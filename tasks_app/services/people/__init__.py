"""Accounts, volunteers and the mail that they get."""
