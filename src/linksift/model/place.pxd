cimport cython

from linksift.model.resource cimport DocumentInfo
from linksift.model.text cimport Text
from linksift.native cimport search


@cython.final
cdef class Role:
    cdef readonly object kind
    cdef readonly str element, attribute
    cdef readonly tuple escapers


cdef class Markup:
    cpdef str shown(self, bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute)


@cython.final
cdef class Place:
    cdef readonly Text text
    cdef readonly str source, part, page
    cdef readonly bint packed
    cdef public DocumentInfo info
    cdef readonly Markup markup
    cdef readonly tuple escapers
    cdef public tuple position

    cdef Place begin(
        self, Text text, str source, str part, str page, bint packed, DocumentInfo info, Markup markup, tuple escapers
    )
    @cython.locals(place=Place)
    cpdef Place escaping(self, tuple escapers)
