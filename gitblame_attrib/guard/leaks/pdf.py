"""What a PDF holds: its strings, its streams and attachments, and the text of its pages."""

import io
import logging
from collections.abc import Iterator

from pypdf import PdfReader
from pypdf.generic import (
    ByteStringObject,
    IndirectObject,
    StreamObject,
    TextStringObject,
)

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports each flaw that it gets past


def pdf_parts(content: bytes) -> Iterator[tuple[str, bytes, bool]]:
    """The name and the bytes of each part, and whether it may hold further files."""
    reader = PdfReader(io.BytesIO(content))
    numbers = [(number, version) for version, table in reader.xref.items() for number in table]
    numbers += [(number, 0) for number in reader.xref_objStm]
    strings: list[bytes] = []
    for number, version in numbers:
        item = reader.get_object(IndirectObject(number, version, reader))
        strings += _strings(item)
        if isinstance(item, StreamObject) and item.get("/Subtype") != "/Image":
            yield f"object {number}", item.get_data(), item.get("/Type") != "/ObjStm"
    yield "metadata", b"\n".join(strings), False
    for number, page in enumerate(reader.pages, 1):
        yield f"page {number}", page.extract_text().encode(errors="replace"), False


def _strings(item: object, key: str = "") -> Iterator[bytes]:
    if isinstance(item, TextStringObject):
        yield f"{key}: {item}".encode(errors="replace")
    elif isinstance(item, ByteStringObject):
        yield bytes(item)
    elif isinstance(item, dict):
        for name, value in dict.items(item):  # as stored: references are not followed
            yield from _strings(value, name.lstrip("/"))
    elif isinstance(item, list):
        for value in item:
            yield from _strings(value, key)
