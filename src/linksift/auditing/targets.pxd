cimport cython

from linksift.urls.parts cimport host_of
from linksift.urls.wrappers cimport parse_with_any_scheme

cpdef str domain_in(str url)
cpdef str address_of(link)
@cython.locals(first=Py_UCS4)
cdef bint _may_be_share(str raw) except -1
