cimport cython

from linksift.formats.markdown.events cimport EventWalker
from linksift.native cimport search


@cython.final
cdef class Dialects:
    cdef readonly object prepared
    cdef object _text, _code_spans
    cdef bytes _written
    cdef bint _has_braces, _has_templates, _may_include
    cdef EventWalker _outline

    cdef bint _has_blocks(self) except -1
    cdef _code(self)
    cdef list _references(self, labels)


cdef bint _has(bytes source, int byte) noexcept
@cython.locals(word=bytes, at=Py_ssize_t, size=Py_ssize_t)
cdef bint _has_any(bytes source, tuple words) except -1
