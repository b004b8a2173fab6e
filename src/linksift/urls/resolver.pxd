cimport cython

from linksift.native cimport search

cdef int SCHEME, HOST, PATH, QUERY, FRAGMENT, IN_LABEL, IN_SEGMENT, PADDING
cdef bytes _CLASSES, _OPAQUE_SCHEMES
cdef list _ESCAPED

cpdef str trim(str value)


@cython.final
cdef class Resolver:
    cdef readonly str base
    cdef bint _is_web
    cdef object _limits
    cdef Py_ssize_t _uses_left
    cdef bytes _scheme, _origin, _root, _folder, _before_query, _before_fragment

    @cython.locals(data=bytes)
    cpdef str resolve(self, str value)
    cpdef str resolve_span(self, bytes data, Py_ssize_t start, Py_ssize_t end)
    cpdef str shortcut(self, bytes data, Py_ssize_t start, Py_ssize_t end)
    cdef str _in_folder(self, bytes data, Py_ssize_t start, Py_ssize_t end)


cdef Resolver _NO_BASE

cdef bytes _simplified(bytes data, Py_ssize_t start, Py_ssize_t end)
@cython.locals(start=Py_ssize_t)
cdef bytes _escaped(bytes value)
@cython.locals(dots=Py_ssize_t, slash=Py_ssize_t)
cdef bytes _without_detour(bytes value)
cdef Py_ssize_t _after_web_scheme(bytes data, Py_ssize_t start, Py_ssize_t end) noexcept
cdef str _with_host(bytes prefix, bytes data, Py_ssize_t start, Py_ssize_t host, Py_ssize_t end)
cdef bint _is_plain_domain(bytes data, Py_ssize_t start, Py_ssize_t end) noexcept
cdef bint _is_plain_path(bytes data, Py_ssize_t start, Py_ssize_t end) noexcept
cdef Py_ssize_t _skip_plain(bytes data, Py_ssize_t at, Py_ssize_t end, int part) except -1
cdef bint _may_be_dots(bytes data, Py_ssize_t segment, Py_ssize_t end) noexcept
cdef bint _is_plain_tail(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
cdef str _opaque(bytes data, Py_ssize_t start, Py_ssize_t colon, Py_ssize_t end)
