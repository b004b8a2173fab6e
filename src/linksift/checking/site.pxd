cimport cython


@cython.final
cdef class LinkResolver:
    cdef object _resolver
    cdef str _prefix, _top

    @cython.locals(url=str, prefix=str)
    cpdef str resolve(self, str written)


cdef str _below(str url, str top)
