cimport cython

from linksift.model.place cimport Markup, Place, Role
from linksift.model.place cimport Place, Role
from linksift.model.resource cimport DocumentInfo
from linksift.model.text cimport Text
from linksift.native cimport search


@cython.final
@cython.freelist(1024)
cdef class Link:
    cdef str _url, _raw, _text
    cdef tuple _rel
    cdef Role _role
    cdef Place _place
    cdef Py_ssize_t _start, _end, _text_start, _text_end
    cdef bint _absolute, _text_in_attribute


@cython.locals(link=Link)
cpdef Link new_link(Place place, Role role, Py_ssize_t start, Py_ssize_t end, str raw=*)
cpdef bint written_in_html(Link link) except -1
@cython.locals(info=DocumentInfo)
cpdef int set_url(Link link, str resolved) except -1
cpdef void set_text(Link link, str text) noexcept
cpdef void set_text_span(Link link, Py_ssize_t start, Py_ssize_t end, bint in_attribute) noexcept
cpdef void set_rel(Link link, tuple rel) noexcept
cpdef Link _with_info(Link link, values=*)
cpdef object info_of(Link link)
cpdef tuple span_of(Link link)
cpdef Text text_of(Link link)
cpdef object whole_text(Link link)
@cython.locals(text=Text)
cpdef Py_ssize_t start_in(Link link, Text outer) except -1
cpdef str escape_for(Link link, str url)
@cython.locals(twin=Link)
cpdef Link with_url(Link link, str url)
