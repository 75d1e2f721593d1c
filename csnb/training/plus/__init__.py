"""The default method: from texts to terms, features, a fit and one table."""
