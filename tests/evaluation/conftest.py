from corpus.folders.conftest import corpus, write_corpus

__all__ = ["corpus", "write_corpus"]
