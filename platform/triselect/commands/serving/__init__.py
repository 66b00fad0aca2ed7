"""What `triselect serve` needs: child processes, and HTTPS on a local network."""
