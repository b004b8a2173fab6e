from linksift.formats.html cimport lists, references
from linksift.formats.html.tokenizer cimport Tokenizer
from linksift.native cimport search

cdef int A, ALT, SHOWS_CONTENT, BLOCK
cdef bytes _CLASSES


cdef class _VisibleText(Tokenizer):
    cdef list pieces
    cdef str alt
    cdef Py_ssize_t shown
    cdef bint is_collapsed, owes_space

    cpdef bint on_start_tag(self) except -1
    cpdef on_end_tag(self)
    cpdef on_text(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_cdata(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_content(self, Py_ssize_t start, Py_ssize_t end)
    cdef _note_block(self)


cpdef str visible_text(bytes data, Py_ssize_t start, Py_ssize_t end)
cpdef str collapsed(bytes data, Py_ssize_t start, Py_ssize_t end, bint in_attribute)
cdef bint _is_collapsed(bytes data, Py_ssize_t start, Py_ssize_t end) noexcept
