"""Tables and map files as people really save them."""
