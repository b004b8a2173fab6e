cimport cython


@cython.final
cdef class Files:
    cdef readonly list problems
    cdef object _reader, _absent
    cdef str _here
    cdef dict _listings, _kinds, _texts, _front_matter, _anchors, _sources, _shared
    cdef set _extensions

    cdef _kind_of(self, path)
