"""Build the tables of byte classes that `search.skip` takes."""

from collections.abc import Mapping

DIGITS = b"0123456789"
LOWER_CASE = b"abcdefghijklmnopqrstuvwxyz"
LETTERS = LOWER_CASE + LOWER_CASE.upper()
HEX_DIGITS = DIGITS + b"abcdefABCDEF"
WHITESPACE = b"\t\n\f\r "
CONTROLS_AND_SPACE = bytes(range(0x21))
NON_ASCII = bytes(range(0x80, 0x100))


def all_but(excluded: bytes) -> bytes:
    """Return every byte that is not in `excluded`."""
    return bytes(range(256)).translate(None, excluded)


def class_table(members: Mapping[int, bytes]) -> bytes:
    """Return a 256-byte table in which each byte has the bits of the classes that it belongs to."""
    table = bytearray(256)
    for bit, values in members.items():
        for byte in values:
            table[byte] |= bit
    return bytes(table)
