cimport cython

from linksift.auditing.targets cimport address_of
from linksift.urls.domains cimport listed
from linksift.urls.parts cimport host_of
from linksift.urls.wrappers cimport may_be_wrapped

cdef Py_ssize_t MOST_HOSTS, LONGEST_HOST
cdef tuple _EVERY_CODE, _ONLY_TEXT
cdef object _NAMESPACE, _NAVIGATION


@cython.final
cdef class Screen:
    cdef object _lists, _wrappers
    cdef set _plain_hosts

    @cython.locals(element=str, address=str)
    cdef tuple _codes_for(self, link)
    cdef bint _is_plain(self, str address) except -1
    cdef bint _is_plain_host(self, str host) except -1


@cython.locals(rest=str, has_values=bint)
cdef bint _may_hide_more(str address, Py_ssize_t start) except -1
cdef bint _may_mislead(link, str address) except -1
