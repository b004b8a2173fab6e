cimport cython

from linksift.model.text cimport Text


@cython.final
cdef class Role:
    cdef readonly object kind
    cdef readonly str element, attribute
    cdef readonly tuple escapers


@cython.final
cdef class Place:
    cdef readonly Text text
    cdef readonly str source, part, page
    cdef readonly bint packed
    cdef readonly object describe
    cdef readonly tuple escapers

    cpdef Place escaping(self, tuple escapers)
