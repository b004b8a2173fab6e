"""Write results. Document text stays text in every format."""
