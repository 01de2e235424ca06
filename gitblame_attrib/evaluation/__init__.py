"""How well attribution works on a corpus: splits, metrics, and classifiers to compare with."""
