cimport cython

from linksift.urls.parts cimport host_of
from linksift.urls.resolver cimport Resolver, trim


@cython.final
cdef class Names:
    cdef set _whole
    cdef tuple _prefixes

    cpdef bint has(self, str name) except -1


cdef Names _TRACKERS, _NEEDED_ELSEWHERE
cdef tuple _INSTAGRAM, _SIGNED_ENDINGS, _DOMAINS_THAT_DIFFER
cdef set _APP_IDS
cdef Resolver _RESOLVER
cdef str _ANY_PAGE


@cython.final
cdef class Parameter:
    cdef readonly Py_ssize_t index, start, end
    cdef readonly str name, value


@cython.final
cdef class Query:
    cdef readonly str url
    cdef readonly list parameters, trackers
    cdef Py_ssize_t _start, _end

    @cython.locals(mark=Py_ssize_t, fragment=Py_ssize_t)
    cdef _read(self, str url, str host, Names extra, Names keep)
    @cython.locals(at=Py_ssize_t, may_be_escaped=bint)
    cdef _split(self, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(equals=Py_ssize_t, parameter=Parameter)
    cdef _add(self, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(each=Parameter, is_named=bint)
    cdef list _trackers(self, str host, Names extra, Names keep)
    cdef bint _may_be_several(self, Parameter parameter) except -1
    @cython.locals(path=Py_ssize_t, mark=Py_ssize_t, slash=Py_ssize_t)
    cdef bint _holds_address(self) except -1
    @cython.locals(each=Parameter, has_link=bint, has_app=bint)
    cdef bint _is_needed_whole(self) except -1
    @cython.locals(first=Parameter, last=Parameter, each=Parameter, previous=Parameter, kept=Py_ssize_t, start=Py_ssize_t)
    cpdef list cuts(self, list unwanted)
    @cython.locals(each=Parameter)
    cdef bint _has_more_than(self, set gone) except -1


cdef Names _needed_on(str host)
@cython.locals(address=str)
cdef str _web_address(str link)
