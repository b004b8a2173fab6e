"""Mail: `message`, `mbox` and `outlook` are the readers, and the other modules their layers."""
