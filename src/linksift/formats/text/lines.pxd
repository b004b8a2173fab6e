from linksift.formats.text cimport characters
from linksift.native cimport search

cdef int IN_LINE
cdef bytes _CLASSES

cpdef Py_ssize_t line_start(bytes data, Py_ssize_t at, Py_ssize_t reach) noexcept
cpdef Py_ssize_t line_end(bytes data, Py_ssize_t at, Py_ssize_t reach) noexcept
cpdef Py_ssize_t after_break(bytes data, Py_ssize_t at) noexcept
cpdef Py_ssize_t before_break(bytes data, Py_ssize_t at) noexcept
