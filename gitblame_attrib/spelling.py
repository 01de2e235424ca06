"""Names as they are typed on a keyboard without their letters."""

import re
import unicodedata

SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN = "øłđðħ\u0131ØŁĐ", "olddhiOLD"  # these have no decomposed form
_LETTERS = str.maketrans(dict(zip(*_PLAIN, strict=True)) | {"æ": "ae", "œ": "oe", "ß": "ss"})


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_LETTERS)
