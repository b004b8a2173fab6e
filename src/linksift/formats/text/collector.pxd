cimport cython

from linksift.formats.context cimport ReadContext
from linksift.formats.encodings cimport to_utf8
from linksift.formats.text cimport normalizing
from linksift.formats.text.scanner cimport Scanner
from linksift.model cimport link as records
from linksift.model.place cimport Place, Role
from linksift.model.resource cimport DocumentInfo
from linksift.model.text cimport CharacterText, Excerpt, Text
from linksift.native cimport search

cdef int ESCAPE, SHORT
cdef Role _PLAIN_ROLE
cdef object _NAVIGATION, _DEFAULTS
cdef str _USUAL_BARE_DOMAINS
cdef frozenset _NO_SCHEMES

cpdef bint has_no_address(str text, options) except -1
cdef bint _lacks_marks(bytes data) except -1
cdef bint _has_disguise(bytes data) except -1
cdef bint _has_delimiters(bytes data) except -1
@cython.locals(text=CharacterText, info=DocumentInfo, place=Place, collector=Collector)
cpdef list message_links(str message, str page, options)
@cython.locals(collector=Collector, defanged=bint, role=Role)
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

    @cython.final
    cdef void begin_in(
        self, Place place, Excerpt normalized, Role role, str bare_domains, bint emails, frozenset schemes
    )
    @cython.locals(role=Role, link=records.Link, raw=str)
    cpdef void found(self, Py_ssize_t start, Py_ssize_t end, str url)
    cpdef bint is_defanged(self, Py_ssize_t start, Py_ssize_t end) except -1
    @cython.locals(data=bytes, size=Py_ssize_t, previous=int, following=int, next_but_one=int, ends_word=bint, role=Role)
    cdef Role _role_at(self, Py_ssize_t start, Py_ssize_t end)
    cdef Role _new_role(self, Py_ssize_t start, Py_ssize_t end)
