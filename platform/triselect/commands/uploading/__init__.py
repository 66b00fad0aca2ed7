"""The client behind `triselect upload`."""
