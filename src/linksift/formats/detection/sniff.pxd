cimport cython

from linksift.native cimport search

cpdef str evident_format(bytes text)
@cython.locals(has_heading=bint)
cpdef str likely_format(bytes text)
cpdef bint has_html(bytes text) except -1
cdef str _opening_markup(bytes text)
cdef bint _is_css(bytes text) except -1
cdef bint _has(bytes text, int byte) noexcept
cdef bint _has_pair(bytes text, int first, int second, int other_second) noexcept
