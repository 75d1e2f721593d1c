"""Streaming and sharded runs."""
