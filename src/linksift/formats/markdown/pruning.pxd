cimport cython

from linksift.native cimport search

cdef int LINE_BREAK
cdef bytes _CLASSES, _BLANKS

@cython.locals(start=Py_ssize_t, copied=Py_ssize_t)
cpdef bytes without_linkless_blocks(bytes source)
cpdef bint may_hold_url(bytes source, Py_ssize_t at, Py_ssize_t end) noexcept
cdef bint _may_matter(bytes source, Py_ssize_t start, Py_ssize_t end) noexcept
