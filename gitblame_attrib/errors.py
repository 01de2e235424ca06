"""The one exception that users are meant to see."""


class InputError(Exception):
    """Bad input or usage. The message is one sentence with the cause and the remedy."""


def describe_os_error(error: OSError) -> str:
    place = f" ({str(error.filename)[:200]})" if error.filename else ""
    return f"{error.strerror or error}{place}; fix that and run it again."
