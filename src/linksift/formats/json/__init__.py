"""JSON, and the formats that are written in it: JSON Lines and Jupyter notebooks."""
