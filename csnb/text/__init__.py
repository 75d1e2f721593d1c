"""Folding, markup, segmenting and stop words."""
