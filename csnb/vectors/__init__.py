"""Training word2vec, and reading and writing vector files."""
