cimport cython

from linksift.model.link cimport Link, info_of, span_of, text_of, whole_text
from linksift.model.text cimport Excerpt, Text
from linksift.native cimport search

cdef int UNMARKED, HEX
cdef bytes _CLASSES

@cython.locals(is_plain=bint)
cpdef bint is_template(Link link) except -1
@cython.locals(data=bytes, at=Py_ssize_t)
cpdef bint _is_plain(str written) except -1
cdef bint _is_plain_escape(bytes data, Py_ssize_t at) except -1
@cython.locals(data=bytes, document=bytes, end=Py_ssize_t)
cdef bint _is_cut(Link link) except -1
cpdef bint has_marked_end(Link link) except -1


@cython.final
cdef class MarkedEnds:
    cdef object _place
    cdef dict _by_role

    cpdef bint is_marked(self, Link link) except -1


cpdef tuple span_in_document(Link link)
