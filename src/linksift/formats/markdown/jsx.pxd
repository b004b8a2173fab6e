cimport cython


@cython.locals(depth=Py_ssize_t)
cpdef Py_ssize_t expression_end(bytes source, Py_ssize_t start) except -2
