"""Bytes to text, in the encodings that editors and spreadsheets save."""

import re
import unicodedata

from charset_normalizer import from_bytes

from scmamp._alerts import warn
from scmamp._options import option
from scmamp.tables.read._raw import Unreadable

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes, encoding: str | None) -> str:
    """The text of a file, without byte-order marks and with plain line ends."""
    remedy = f"It is truncated or corrupt, or it needs another {option('encoding')}."
    if encoding is None:
        # The library takes the encoding that fits all the bytes and makes the best prose of a
        # sample. Rows of numbers and signs are poor prose, so the sample is the header's start.
        found = from_bytes(
            data, steps=1, chunk_size=15, threshold=float("inf"), cp_isolation=_ENCODINGS
        ).best()
        if found is None:
            raise Unreadable(f"It is not text in Unicode or Windows-1252. {remedy}")
        text, used = str(found), found.encoding
    else:
        try:
            text, used = data.decode(encoding), encoding
        except LookupError:
            raise ValueError(f"{option('encoding', encoding)} is not known. Try 'utf-8'.") from None
        except UnicodeError as error:
            raise Unreadable(f"It is not text in {encoding} ({error}). {remedy}") from None
    text = tidy(text).rstrip("\x1a")
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if "\0" in text or (b"\n" in data and "\n" not in text):
        raise Unreadable(f"Read as {used}, it is not lines of text. {remedy}")
    if used == "cp1252" and encoding is None:
        warn(
            "The file is not Unicode, so it is read as Windows-1252. If names come out "
            f"garbled, give its encoding, such as {option('encoding', 'cp1250')}."
        )
    return text


def tidy(text: str) -> str:
    """`text` without the differences that no reader can see, which would split a label in two."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*m", "", text)  # A terminal's colours.
    if text.isascii():
        return text
    text = text.replace("\ufeff", "").replace("\u200b", "").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text)
