"""Coverage-guided fuzzing of linksift's own parsers. See docs/fuzzing.md."""
