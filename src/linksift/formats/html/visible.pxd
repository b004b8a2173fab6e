from linksift.formats.html cimport references
from linksift.formats.html.tokenizer cimport Tokenizer
from linksift.native cimport search

cdef int ALT
cdef bytes _SHOWS_CONTENT


cdef class _VisibleText(Tokenizer):
    cdef list pieces
    cdef str alt

    cpdef bint on_start_tag(self) except -1
    cpdef on_text(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_cdata(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_content(self, Py_ssize_t start, Py_ssize_t end)


cpdef str visible_text(bytes data, Py_ssize_t start, Py_ssize_t end)
cpdef str collapse(str text)
