cimport cython

from linksift.formats.text.scanner cimport Scanner
from linksift.native cimport search
from linksift.urls.resolver cimport trim

cdef int IN_WORD
cdef bytes _CLASSES


cdef class _SpanScanner(Scanner):
    cdef Py_ssize_t _start, _end

    cdef Py_ssize_t end_of(self, Py_ssize_t start) except -1
    cpdef void found(self, Py_ssize_t start, Py_ssize_t end, str url)


cpdef str escape(frozenset schemes, bytes data, Py_ssize_t start, Py_ssize_t end, str url)
cdef bytes _as_parsers_read(bytes url)
cdef bint _has_backslash(bytes data) noexcept
@cython.locals(probe=_SpanScanner, length=Py_ssize_t, tail=Py_ssize_t)
cdef bytes _fit(frozenset schemes, bytes before, bytes url, bytes after)
