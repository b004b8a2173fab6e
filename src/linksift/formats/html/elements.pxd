cimport cython

from linksift.formats.html cimport references
from linksift.formats.html.tokenizer cimport Attribute, Tokenizer
from linksift.native cimport search

cdef int EMPTY, ENDS_ANCHOR, ENDS_OTHERS, MAY_BE_ENDED, OUTLASTS, ESCAPED, ROOT, A, HTML, REL, WANTED
cdef bytes _CLASSES


@cython.final
cdef class _Open:
    cdef bytes name
    cdef int element
    cdef Py_ssize_t first, last, piece


cdef class _Finder(Tokenizer):
    cdef readonly list found, open
    cdef readonly bint is_in_doubt
    cdef bytes _tags
    cdef list _pieces
    cdef bint _is_past_root

    cpdef bint on_start_tag(self) except -1
    cpdef on_end_tag(self)
    cpdef on_text(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_content(self, Py_ssize_t start, Py_ssize_t end)

    @cython.locals(innermost=_Open)
    cdef int _make_room(self, int classes) except -1
    @cython.locals(attribute=Attribute)
    cdef int _take_values(self) except -1
    @cython.locals(entry=_Open)
    cdef int _push(self, Py_ssize_t first) except -1
    @cython.locals(entry=_Open)
    cdef _Open _pop(self)
    cdef bytes _name(self)
    cdef int _give_up(self) except -1
