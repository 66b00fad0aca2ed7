"""Where photos are kept: a folder, or an S3 bucket."""
