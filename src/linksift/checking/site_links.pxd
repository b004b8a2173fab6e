cimport cython


@cython.final
cdef class SiteLinks:
    cdef readonly object local, finder
    cdef readonly dict holders
    cdef object _site, _options, _files, _collector
    cdef list _sources, _held
    cdef dict _navigation
