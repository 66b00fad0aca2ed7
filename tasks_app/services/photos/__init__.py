"""A photo's record and files, from upload to deletion."""
