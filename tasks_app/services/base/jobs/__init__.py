"""Background work as rows: queueing, claiming and giving up."""
