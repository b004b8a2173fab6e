cimport cython

from linksift.native cimport search


@cython.final
cdef class Resolver:
    cdef readonly str base

    @cython.locals(data=bytes)
    cpdef str resolve(self, str value)
    cpdef str resolve_span(self, bytes data, Py_ssize_t start, Py_ssize_t end)
