"""The parts of scripts/benchmark.py. A section takes the workbench and returns Markdown."""
