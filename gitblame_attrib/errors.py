"""The one exception that users are meant to see."""


class InputError(Exception):
    """Bad input or usage. The message is one sentence with the cause and the remedy."""
