"""Signed messages to other tools, sent from an outbox."""
