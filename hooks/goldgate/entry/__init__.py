"""The entry gate before a RAG QA run."""
