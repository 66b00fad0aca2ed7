"""Backgrounds for the maps: uploaded files, outside layers, and finding a place."""
