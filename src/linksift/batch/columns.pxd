cimport cython


@cython.final
cdef class Repeated:
    cdef readonly dict numbers
    cdef public list rows

    cdef object number_of(self, object value)


@cython.final
cdef class Columns:
    cdef readonly list urls, texts
    cdef readonly Repeated pages, roles, hosts
    cdef readonly Py_ssize_t characters

    @cython.locals(url=str, text=str, origin=str, host=object)
    cpdef void add(self, source, page, links)


cdef str _origin_of(str url)
