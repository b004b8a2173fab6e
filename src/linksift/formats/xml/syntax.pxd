cimport cython

from linksift.model.text cimport Text, excerpt
from linksift.native cimport search

cdef bytes _SPACES
cdef tuple _IN_PLAIN_TEXT


@cython.final
cdef class Unescaper:
    cdef Text _text
    cdef object _context, _allowance
    cdef dict _declared, _expanded

    cpdef Text text(self, Py_ssize_t start, Py_ssize_t end)


cdef (Py_ssize_t, Py_ssize_t) _trimmed(bytes utf8, Py_ssize_t start, Py_ssize_t end) noexcept
