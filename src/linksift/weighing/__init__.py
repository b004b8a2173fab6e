"""What a page loads, from whom, and how heavy that is."""
