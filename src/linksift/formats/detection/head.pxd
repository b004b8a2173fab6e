cimport cython

from linksift.formats.detection cimport sniff
from linksift.native cimport search

cdef Py_ssize_t _PDF_HEADER_REACH, _TAR_MAGIC_AT
cdef dict _MAGIC_BY_FIRST_BYTE

cpdef guess(bytes head)
@cython.locals(is_plain=bint, is_named_msg=bint, text=bytes)
cpdef known_format(bytes head, name, media_type)
@cython.locals(start=bytes)
cdef _by_magic(bytes head)
@cython.locals(at=Py_ssize_t)
cdef bint _is_plain_text(bytes head) except -1
cdef bytes _as_utf8(bytes head)
