from linksift.formats.html.parser cimport Parser
from linksift.native cimport search

cdef int META, CHARSET, CONTENT, HTTP_EQUIV


cdef class _CharsetFinder(Parser):
    cdef str label
    cdef Py_ssize_t _next_meta

    cpdef on_element(self)
    cdef int _stop_after_last_meta(self) except -1


cdef Py_ssize_t _find_meta(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
