"""Ridge regression on TF-IDF, which scores how well a sample fits each known author."""
