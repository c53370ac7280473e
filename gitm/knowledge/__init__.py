"""The knowledge base: game facts and articles, searched by meaning."""
