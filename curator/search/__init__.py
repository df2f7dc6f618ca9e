"""Keywords, embeddings and similarity, for any text."""
