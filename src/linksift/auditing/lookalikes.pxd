cimport cython


@cython.locals(at=Py_ssize_t, names=list)
cdef bint _has_any(str text, dict by_opening, Py_ssize_t size) except -1
@cython.locals(at=Py_ssize_t)
cdef list _omissions(str name)
@cython.locals(written=str, seen=str)
cpdef str skeleton(str name)
