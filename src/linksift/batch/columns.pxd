cimport cython


@cython.final
cdef class Repeated:
    cdef readonly dict numbers
    cdef readonly list rows

    cdef void add(self, object value)


@cython.final
cdef class Columns:
    cdef readonly list urls, texts
    cdef readonly Repeated pages, roles, hosts
    cdef readonly Py_ssize_t characters
