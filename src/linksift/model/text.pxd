cimport cython

from linksift.native cimport search

cdef Py_ssize_t BLOCK
cdef int IN_LINE, AT_BITS
cdef bytes _CLASSES


cdef class Text:
    cdef readonly bytes utf8
    cdef readonly str encoding
    cdef readonly Py_ssize_t offset
    cdef Py_ssize_t _first_line, _first_column
    cdef long long _furthest
    cdef list _breaks_before, _characters_before

    @cython.final
    cdef void begin(self, bytes utf8, str encoding, Py_ssize_t offset, Py_ssize_t line, Py_ssize_t column) noexcept
    cpdef Py_ssize_t start(self, Py_ssize_t at) except -1
    cpdef Py_ssize_t end(self, Py_ssize_t at) except -1
    @cython.locals(start=Py_ssize_t, before=cython.longlong)
    cpdef Py_ssize_t line(self, Py_ssize_t at) except -1
    @cython.locals(line_start=Py_ssize_t)
    cpdef Py_ssize_t column(self, Py_ssize_t at) except -1
    @cython.locals(block=Py_ssize_t, before=Py_ssize_t)
    cpdef Py_ssize_t characters(self, Py_ssize_t at) except -1
    @cython.locals(block=Py_ssize_t, start=Py_ssize_t, totals=list)
    cdef Py_ssize_t _line_start(self, Py_ssize_t at) except -1
    @cython.locals(block=Py_ssize_t, total=Py_ssize_t, totals=list)
    cdef list _line_totals(self)
    @cython.locals(block=Py_ssize_t, total=Py_ssize_t, totals=list)
    cdef list _character_totals(self)


cdef class CharacterText(Text):
    cpdef Py_ssize_t start(self, Py_ssize_t at) except -1


cdef class Excerpt(Text):
    cdef readonly Text parent
    cdef list _inner, _starts, _ends
    cdef tuple _escapers

    cpdef Py_ssize_t outer_start(self, Py_ssize_t at) except -1
    cpdef Py_ssize_t outer_end(self, Py_ssize_t at) except -1
    cdef bint _is_respelled(self, Py_ssize_t piece) except -1
    cpdef Py_ssize_t start(self, Py_ssize_t at) except -1
    cpdef Py_ssize_t end(self, Py_ssize_t at) except -1
    cpdef Py_ssize_t line(self, Py_ssize_t at) except -1
    cpdef Py_ssize_t column(self, Py_ssize_t at) except -1


cdef class Slice(Excerpt):
    cdef Py_ssize_t _from

    cpdef Py_ssize_t outer_start(self, Py_ssize_t at) except -1
    cpdef Py_ssize_t outer_end(self, Py_ssize_t at) except -1


@cython.final
cdef class ExcerptBuilder:
    cdef Text _parent
    cdef list _pieces, _inner, _starts, _ends

    cpdef copy(self, Py_ssize_t start, Py_ssize_t end)
    cpdef replace(self, Py_ssize_t start, Py_ssize_t end, bytes utf8)


@cython.locals(piece=Slice)
cpdef Excerpt excerpt(Text parent, Py_ssize_t start, Py_ssize_t end, tuple escapers=*)
cpdef bint is_utf8(bytes data) noexcept
@cython.locals(start=Py_ssize_t)
cpdef bytes widen(bytes data, list characters)
