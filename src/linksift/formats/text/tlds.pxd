cimport cython

cdef frozenset _FAMILIAR, _all

cdef frozenset _listed()
@cython.locals(name=bytes)
cpdef bint is_tld(bytes label) except -1
cpdef bint is_private(bytes label) except -1
