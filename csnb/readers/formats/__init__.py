"""A reader for each format. `catalog` lists them."""
