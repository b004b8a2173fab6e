cimport cython


@cython.locals(start=Py_ssize_t, at=Py_ssize_t, character=Py_UCS4)
cpdef str host_of(str url)
