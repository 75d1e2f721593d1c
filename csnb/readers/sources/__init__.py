"""Where bytes come from, and how they become text: folders, archives, compression and encodings."""
