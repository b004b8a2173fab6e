cimport cython


@cython.final
cdef class Uses:
    cdef public list places, settled
    cdef public bint local
    cdef public object verdict

    cpdef list settle(self, verdict)


@cython.final
cdef class _Document:
    cdef object address
    cdef bint is_file, is_own


@cython.final
cdef class Collector:
    cdef readonly object uses
    cdef object _site, _rules
    cdef dict _everywhere
    cdef tuple _ignored, _folder

    @cython.locals(everywhere=dict, nearby=dict, written=str, places=list)
    cdef void _file_away(self, links, _Document document, resolver, base_href)
    @cython.locals(written=str, uses=Uses)
    cdef list _places_for(self, link, _Document document, resolver)
