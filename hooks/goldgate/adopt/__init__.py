"""Setting goldgate up in an existing repository."""
