"""What can be known of a URL without a document or a network."""
