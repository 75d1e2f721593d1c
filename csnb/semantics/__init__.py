"""Keywords, the threshold and clusters."""
