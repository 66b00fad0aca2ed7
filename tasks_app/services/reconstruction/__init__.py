"""Whether a task's picks hang together in 3D, and a preview model of them."""
