cimport cython

from linksift.formats.text cimport characters
from linksift.formats.text.scanner cimport Scanner
from linksift.model cimport link as records
from linksift.model.origin cimport Place, Role
from linksift.model.text cimport Excerpt
from linksift.native cimport search


cdef class Collector(Scanner):
    cdef readonly list links
    cdef public bint trusts_respelling
    cdef Place _place
    cdef Excerpt _respelled
    cdef Role _role

    @cython.locals(role=Role, link=records.Link, raw=str)
    cpdef void found(self, Py_ssize_t start, Py_ssize_t end, str url)
    cpdef bint is_vouched_for(self, Py_ssize_t start, Py_ssize_t end) except -1
    @cython.locals(data=bytes, role=Role)
    cdef Role _role_at(self, Py_ssize_t start, Py_ssize_t end)
