"""Detection, encodings, and one reader for each format."""
