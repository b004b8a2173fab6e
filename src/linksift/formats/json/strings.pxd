cimport cython

from linksift.formats.values cimport longer_path
from linksift.native cimport search

cdef int END, STRING, COMMENT, STRAY, SPACE, IN_NUMBER, _LONGEST_KEY
cdef bytes _CLASSES
cdef tuple _KINDS


@cython.final
cdef class Strings:
    cdef readonly list steps
    cdef readonly tuple flaw
    cdef readonly Py_ssize_t start, end
    cdef bytes _data
    cdef Py_ssize_t _at, _limit, _too_deep
    cdef dict _written_keys

    cpdef str advance(self)
    cpdef str path(self)
    @cython.locals(index=Py_ssize_t)
    cdef str _written(self, step)
    cdef int _token(self, Py_ssize_t at) except -1
    cdef int _string(self, Py_ssize_t start) except -1
    cdef int _close(self, Py_ssize_t at) except -1
    cdef int _other(self, Py_ssize_t at) except -1
    cdef int _fault(self, str flaw, Py_ssize_t at) except -1


cdef Py_ssize_t _after_scalars(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
