"""Models that can say "none of my topics"."""
