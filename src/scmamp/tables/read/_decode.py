"""Bytes to text, in the encodings that editors and spreadsheets save."""

import codecs
import re
import unicodedata

from scmamp._alerts import warn
from scmamp.tables.read._sheet import Unreadable

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def decode(data: bytes, encoding: str | None) -> str:
    """The text of a file, without byte-order marks and with plain line ends."""
    for candidate in [encoding] if encoding else _candidates(data):
        try:
            text = data.decode(candidate)
            break
        except LookupError:
            raise ValueError(f"encoding={encoding!r} is not known. Try 'utf-8'.") from None
        except UnicodeError as error:
            failure = error
    else:
        raise Unreadable(
            f"It is not text in {candidate} ({failure}). It is truncated or corrupt, or it needs "
            "another encoding=."
        )
    text = tidy(text).rstrip("\x1a")
    if "\0" in text:
        raise Unreadable(
            "It holds zero bytes, so it is corrupt or not a table, or it needs another encoding=."
        )
    if not encoding and candidate == "cp1252" and (odd := re.search("[¡-ÿ]{4,}", text)):
        warn(f"{odd[0][:20]!r} is read as Windows-1252. If it is garbled, name the encoding.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def tidy(text: str) -> str:
    """`text` without the differences that no reader can see, which would split a label in two."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*m", "", text)  # A terminal's colours.
    if text.isascii():
        return text
    text = text.replace("\ufeff", "").replace("\u200b", "").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text)


def _candidates(data: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return [encoding]
    start = data[:400]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:  # In UTF-16, every other byte of Latin text is zero.
        return ["utf-16-be" if even > odd else "utf-16-le"]
    return ["utf-8", "cp1252"]
