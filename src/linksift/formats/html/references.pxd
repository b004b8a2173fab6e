cimport cython

from linksift.model.text cimport Excerpt, ExcerptBuilder, Text
from linksift.native cimport search

cdef int DECIMAL, HEXADECIMAL, ALPHANUMERIC, LONGEST_NAME, LONGEST_BARE_NAME
cdef bytes _CLASSES, _REPLACEMENT

cpdef Py_ssize_t next_change(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
cdef bint only_ampersands_change(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
cpdef str decode(bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute)
@cython.locals(after=Py_ssize_t)
cpdef bytes unescape(bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute)
@cython.locals(after=Py_ssize_t)
cpdef add_unescaped(ExcerptBuilder builder, bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute)
cpdef Excerpt attribute_excerpt(Text text, Py_ssize_t start, Py_ssize_t end, tuple escapers)
cdef tuple _change_at(bytes data, Py_ssize_t at, Py_ssize_t end, bint in_attribute)
@cython.locals(code=int, digit=int, first=Py_ssize_t, at=Py_ssize_t)
cdef tuple _numeric(bytes data, Py_ssize_t start, Py_ssize_t end)
cdef bytes _character(int code)
@cython.locals(names=dict, shortest=Py_ssize_t, stop=Py_ssize_t)
cdef tuple _named(bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute)
