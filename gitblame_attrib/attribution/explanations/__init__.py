"""The habits, words and snippets behind an answer."""
