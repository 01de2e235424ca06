"""A Jupyter notebook as the source code of its cells.

Git runs this file as a text converter, once for each version of a notebook, so it imports little.
"""

import json
import sys

EXTENSION = ".ipynb"
MAX_BYTES = 64 * 1024 * 1024
"""Outputs are most of a notebook. Its code has the limits of any source file."""


def is_notebook(path: str) -> bool:
    return path.lower().endswith(EXTENSION)


def read_notebook(content: bytes) -> tuple[bytes, str] | None:
    """The code cells, a blank line apart, and the kernel's language. None if it is damaged."""
    try:
        document = json.loads(content)
        sheets = document.get("worksheets", [document])  # format 3 has them
        cells = [cell for sheet in sheets for cell in sheet["cells"] if cell["cell_type"] == "code"]
        texts = ["".join(cell.get("source", cell.get("input"))).rstrip("\r\n") for cell in cells]
        about = document.get("metadata", {})
        language = about.get("kernelspec", {}).get("language")
        language = language or about.get("language_info", {}).get("name") or "python"
        code = "\n".join(f"{text}\n" for text in texts if text.strip())
        return code.encode(errors="replace"), language.lower()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def as_source(path: str, content: bytes) -> bytes:
    """What is read of a file: a notebook's code, or all of any other."""
    return (read_notebook(content) or (b"",))[0] if is_notebook(path) else content


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as stream:
        sys.stdout.buffer.write(as_source(EXTENSION, stream.read(MAX_BYTES)))
