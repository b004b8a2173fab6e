cimport cython

from linksift.native cimport search

cdef int LEAF, START, END, CDATA, SLOTS, BEGINS_NAME, IN_NAME, SPACE
cdef bytes _CLASSES


@cython.final
cdef class Tokenizer:
    cdef readonly bytes data, name
    cdef readonly int kind
    cdef list _recent_names
    cdef readonly Py_ssize_t start, end, inner_start, inner_end

    @cython.locals(at=Py_ssize_t, end=Py_ssize_t)
    cpdef bint advance(self) except -1
    cdef Py_ssize_t _end_tag(self, Py_ssize_t name) except -1
    cdef Py_ssize_t _start_tag(self, Py_ssize_t name) except -1
    @cython.locals(name=bytes, slot=Py_ssize_t)
    cdef bytes _cut_name(self, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(close=Py_ssize_t)
    cdef Py_ssize_t _leaf(self, Py_ssize_t text) except -1
    cdef Py_ssize_t _declaration(self, Py_ssize_t at) except -1


cdef Py_ssize_t _name_end(bytes data, Py_ssize_t start) noexcept
@cython.locals(at=Py_ssize_t)
cdef Py_ssize_t _tag_end(bytes data, Py_ssize_t start) noexcept
