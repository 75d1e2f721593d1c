"""Find and count terms in raw text. Other layers use `lexicon` and `candidates`."""
