cimport cython

from linksift.native cimport search


@cython.locals(word=bytes, at=Py_ssize_t, size=Py_ssize_t)
cdef bint _has_any(bytes source, tuple words) except -1
