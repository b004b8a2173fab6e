cimport cython

from linksift.native cimport search
from linksift.urls.domains cimport listed
from linksift.urls.parts cimport host_of
from linksift.urls.resolver cimport trim

cdef bytes _PATH_ON_ANY_HOST, _NAMES
cdef dict _BY_HOST
cdef frozenset _DOMAINS

@cython.locals(data=bytes, size=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, suffix=Py_ssize_t, name=Py_ssize_t)
cpdef bint may_be_wrapped(str address, own) except -1
cpdef str parse_with_any_scheme(url)
cdef object _outer_layer(str address, own)
cdef str _written_target(wrapper, parts)
@cython.locals(pairs=list, values=set)
cdef str _parameter(str query, str names)
@cython.locals(found=list, domain=str)
cdef list _wrappers_at(str host, str path, own)
