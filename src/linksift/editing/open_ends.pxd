cimport cython

from linksift.editing.templates cimport span_in_document
from linksift.model.link cimport Link, span_of, text_of, whole_text
from linksift.native cimport search
from linksift.urls.tracking cimport Parameter, Query

cdef Py_ssize_t _REACH

@cython.locals(document=bytes, data=bytes, start=Py_ssize_t, end=Py_ssize_t)
cpdef bint goes_on(Link link) except -1
@cython.locals(each=Parameter)
cpdef list plain_parameters(Query query, list wanted)
@cython.locals(is_word=bint, following=Parameter)
cdef bint _has_plain_value(Query query, Parameter parameter) except -1
@cython.locals(at=Py_ssize_t, character=Py_UCS4)
cdef bint _is_named(str url, Parameter parameter) except -1
cpdef bint may_be_built_on(Link link) except -1
@cython.locals(data=bytes, start=Py_ssize_t, end=Py_ssize_t, is_value=bint)
cpdef bint is_in_code(Link link) except -1
cdef bint _is_quote_at(bytes data, Py_ssize_t at) noexcept
@cython.locals(data=bytes, start=Py_ssize_t, end=Py_ssize_t)
cdef tuple _around(Link link)
