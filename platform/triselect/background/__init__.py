"""The worker, the scheduler, and the broker that needs no server."""
