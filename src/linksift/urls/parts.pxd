cimport cython


@cython.locals(start=Py_ssize_t, at=Py_ssize_t, character=Py_UCS4)
cpdef Py_ssize_t origin_end(str url) except -1
cpdef str host_of(str url)
