cimport cython


@cython.locals(start=Py_ssize_t, end=Py_ssize_t, domain=str)
cpdef str listed(str host, table)
