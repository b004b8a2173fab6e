cimport cython

from linksift.formats.context cimport ReadContext
from linksift.formats.text cimport normalizing
from linksift.formats.text.scanner cimport Scanner
from linksift.model cimport link as records
from linksift.model.place cimport Place, Role
from linksift.model.text cimport Excerpt, Text
from linksift.native cimport search

cdef int ESCAPE, SHORT

@cython.locals(data=bytes, size=Py_ssize_t)
cpdef bint has_no_address(str text, options) except -1
@cython.locals(collector=Collector, defanged=bint)
cpdef list links_in(
    content, ReadContext context, element=*, kind=*, bare_domains=*, emails=*, join_lines=*, in_cells=*
)
@cython.locals(data=bytes, edits=list, backslash=Py_ssize_t, bracket=Py_ssize_t)
cdef Excerpt _normalize(Text text, bint join_lines, bint defanged)


@cython.final
@cython.no_gc
cdef class _Escaper:
    cdef frozenset schemes
    cdef bytes data
    cdef Py_ssize_t start, end


cdef class Collector(Scanner):
    cdef readonly list links
    cdef public bint finds_defanged
    cdef Place _place
    cdef Excerpt _normalized
    cdef Py_ssize_t _piece_end, _shift
    cdef bint _is_verbatim
    cdef Role _role
    cdef dict _roles

    @cython.locals(role=Role, link=records.Link, raw=str)
    cpdef void found(self, Py_ssize_t start, Py_ssize_t end, str url)
    cpdef bint is_defanged(self, Py_ssize_t start, Py_ssize_t end) except -1
    @cython.locals(data=bytes, size=Py_ssize_t, previous=int, following=int, next_but_one=int, ends_word=bint, role=Role)
    cdef Role _role_at(self, Py_ssize_t start, Py_ssize_t end)
    cdef Role _new_role(self, Py_ssize_t start, Py_ssize_t end)
