"""A repository's commits as snippets of code and messages."""
