cimport cython

cdef int NEVER_OPEN, CLOSES_P, TABLE_PART, CLOSES_ITS_LIKE, SPECIAL, SCOPE, FORMATTING, HEADING
cdef int ADDRESS, DIV, P, LI, DD, DT, TABLE, TBODY, THEAD, TFOOT, TR, TD, TH, TEMPLATE
cdef int HTML, SVG, MATHML, HOLDS_HTML, CAPACITY
cdef bytes _CLASSES
cdef bytearray _ZEROS


@cython.final
cdef class OpenElements:
    cdef readonly int depth
    cdef readonly bint in_foreign, in_foreign_content
    cdef bytearray _elements, _spaces, _open_html

    cpdef bint has(self, int element) except -1
    cpdef int current(self) except -1
    cpdef bint in_svg(self) except -1
    @cython.locals(classes=int)
    cdef open_html(self, int element)
    cdef int open_foreign(self, int element, bint is_svg, bint holds_html) except -1
    cdef int leave_foreign_content(self) except -1
    @cython.locals(index=int)
    cdef bint close_foreign(self, int element) except -1
    @cython.locals(classes=int, index=int)
    cdef close_html(self, int element)
    @cython.locals(classes=int, barrier=int, index=int, other=int, of_table=bint)
    cdef int _find(self, int element) except -2
    cdef bint _is(self, int index, int classes) except -1
    @cython.locals(inner=int)
    cdef int _adopt(self, int index) except -1
    @cython.locals(index=int, other=int)
    cdef _close_its_like(self, int element)
    cdef bint _enter_table(self, int element) except -1
    cdef int _push(self, int element, int space) except -1
    cdef int _pop_to(self, int depth) except -1
    cdef void _note_space(self, int space) noexcept
    cdef int _forget_outer_half(self) except -1


cdef bint _is_parent(int element, bint of_cell, bint of_cell_or_row) noexcept
