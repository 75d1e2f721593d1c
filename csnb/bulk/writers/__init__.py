"""A module for each output format, with a function `write(batches, output)`."""
