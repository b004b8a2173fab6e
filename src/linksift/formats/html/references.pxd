cimport cython

from linksift.model.text cimport Excerpt, ExcerptBuilder, Text
from linksift.native cimport search

cdef int DECIMAL, HEXADECIMAL, ALPHANUMERIC, LONGEST_NAME, LONGEST_BARE_NAME
cdef bytes _CLASSES, _ASCII, _REPLACEMENT

cpdef Py_ssize_t next_change(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
cdef bint only_ampersands_change(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
cpdef str decode(bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute)
cpdef bytes unescape(bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute)
cpdef add_unescaped(ExcerptBuilder builder, bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute)
cpdef Excerpt attribute_excerpt(Text text, Py_ssize_t start, Py_ssize_t end, tuple escapers)
cdef Py_ssize_t _read_change(bytearray output, bytes data, Py_ssize_t at, Py_ssize_t end, bint in_attribute) except -1
cdef Py_ssize_t _put(bytearray output, bytes piece, Py_ssize_t after) except -1
@cython.locals(code=int, digit=int, first=Py_ssize_t, at=Py_ssize_t)
cdef Py_ssize_t _numeric(bytearray output, bytes data, Py_ssize_t start, Py_ssize_t end) except -1
cdef bytes _character(int code)
@cython.locals(names=dict, shortest=Py_ssize_t, stop=Py_ssize_t)
cdef Py_ssize_t _named(bytearray output, bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute) except -1
