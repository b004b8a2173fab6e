cimport cython

from linksift.editing.open_ends cimport goes_on, is_in_code, may_be_built_on, plain_parameters
from linksift.editing.replacements cimport Replacement, replacement_in_pieces
from linksift.editing.splicing cimport Edit, splice
from linksift.editing.templates cimport MarkedEnds, is_template
from linksift.model.link cimport Link, escape_for
from linksift.native cimport search
from linksift.urls.resolver cimport trim
from linksift.urls.tracking cimport Names, Parameter, Query
from linksift.urls.wrappers cimport may_be_wrapped

cdef object _NAMESPACE

cdef bint _has_line_break(Link link) except -1
cdef bint _has_question_mark(Link link) except -1


@cython.final
cdef class _Cleaner:
    cdef readonly dict left
    cdef object _document, _cleaning, _wrappers, _builds_queries
    cdef bint _strips, _unwraps, _moves, _is_absolute
    cdef Names _extra, _keep
    cdef MarkedEnds _ends

    @cython.locals(link=Link)
    cpdef list replacements(self)
    cpdef bint may_change(self, Link link) except -1
    cdef bint _may_unwrap(self, Link link) except -1
    @cython.locals(url=str, raw=str, target=str, moves_as_parsed=bint, is_moved=bint, is_whole=bint, is_open=bint, query=Query)
    cpdef Replacement replacement(self, Link link)
    cdef Edit _move(self, str url)
    cdef Query _query(self, Link link, str url)
    cdef Replacement _whole(self, Link link, str url, bint is_open)
    @cython.locals(url=str, is_padded=bint)
    cdef Replacement _in_pieces(self, Link link, Query query, bint is_open, bint is_moved)
    cdef list _pieces(self, Link link, Query query, bint is_open)
    @cython.locals(each=Parameter, start=Py_ssize_t, end=Py_ssize_t)
    cdef list _cuts(self, Link link, Query query, bint is_open)
    cdef bint _needs_its_query(self, Link link) except -1
    cdef bint _has_piece_of_query(self) except -1
