cimport cython

from linksift.editing.splicing cimport Edit
from linksift.editing.templates cimport span_in_document
from linksift.model.link cimport Link, whole_text
from linksift.model.text cimport Text
from linksift.native cimport search


@cython.final
cdef class Replacement:
    cdef readonly Link link
    cdef readonly object url
    cdef readonly Py_ssize_t start, end
    cdef readonly list edits

    cpdef bint is_met_by(self, Link link) except -1


@cython.locals(text=Text, first=Py_ssize_t, last=Py_ssize_t, written=str, places=list, each=Edit, edits=list)
cpdef Replacement replacement_in_pieces(Link link, str url, list pieces)
cdef Py_ssize_t _size_before(str written, list places, Py_ssize_t at) except -1
@cython.locals(at=Py_ssize_t, index=Py_ssize_t, places=list)
cdef list _places(str raw, Py_ssize_t count, str written)
cdef tuple _span(Link link)
@cython.locals(each=Replacement, last=Replacement)
cpdef list apart(replacements)
