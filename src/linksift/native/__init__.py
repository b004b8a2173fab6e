"""Search primitives: C where the scanners are compiled, plain Python where they are not."""
