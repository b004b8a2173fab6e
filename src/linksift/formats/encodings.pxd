cimport cython

from linksift.model.text cimport CharacterText, Text
from linksift.native cimport search

cpdef tuple marked_encoding(bytes data)
cpdef wide_encoding(bytes data)
cpdef choose_encoding(data, given=*, declared=*)
cpdef Text decode(data, given=*, declared=*)
cpdef Text decode_piece(data, encoding, offset=*, line=*, column=*)
@cython.locals(exact=str)
cpdef bytes to_utf8(text)
