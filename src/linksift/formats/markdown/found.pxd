cimport cython


@cython.final
cdef class Spans:
    cdef list _starts, _ends

    cpdef bint overlaps(self, Py_ssize_t start, Py_ssize_t end) except -1
