cimport cython

from linksift.native cimport search

cdef int SPACE, TAG_NAME, UNQUOTED_VALUE, HOLDS_TEXT, CHANGES_PARSING, SCRIPT, PLAINTEXT
cdef bytes _CLASSES, _ELEMENT_TABLE, _ATTRIBUTE_TABLE, _ELEMENT_CLASSES
cdef list _END_TAGS


@cython.final
cdef class Attribute:
    cdef readonly int name, quote
    cdef readonly Py_ssize_t start, end
    cdef readonly bint is_literal


cdef class Tokenizer:
    cdef readonly bytes data
    cdef readonly Py_ssize_t start, end, tag_start, name_start, name_end, tag_end, attribute_count
    cdef public bint wants_text, wants_every_tag, allows_cdata, blank_so_far
    cdef readonly bint self_closing
    cdef readonly int element
    cdef readonly list attributes
    cdef public bytes attribute_names
    cdef unsigned long long _names_seen

    cdef int begin(self, bytes data, Py_ssize_t start, Py_ssize_t end) except -1
    cpdef bint on_start_tag(self) except -1
    cpdef on_end_tag(self)
    cpdef on_text(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_cdata(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_content(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_comment(self, Py_ssize_t start, Py_ssize_t end)
    cpdef run(self)
    @cython.locals(attribute=Attribute)
    cpdef Attribute attribute(self, int name)


cdef bint _leaves_tag_open(bytes data, Py_ssize_t start, Py_ssize_t end) noexcept
cdef bint _opens_markup(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
@cython.locals(is_end_tag=bint)
cdef Py_ssize_t _read_markup(Tokenizer tag, bytes data, Py_ssize_t at, Py_ssize_t end) except -1
cdef Py_ssize_t _read_tag(Tokenizer tag, bytes data, Py_ssize_t name_start, Py_ssize_t end) except -1
cdef Py_ssize_t _name_end(bytes data, Py_ssize_t start, Py_ssize_t end, int stop) noexcept
cdef Py_ssize_t _name_break(bytes data, Py_ssize_t at, Py_ssize_t end, int stop) noexcept
cdef Py_ssize_t _read_attribute(Tokenizer tag, bytes data, Py_ssize_t name_start, Py_ssize_t end) except -1
@cython.locals(is_literal=bint)
cdef Py_ssize_t _read_quoted_value(
    Tokenizer tag, int name, bytes data, Py_ssize_t start, Py_ssize_t end, int quote
) except -1
cdef Py_ssize_t _read_unusual_attribute(Tokenizer tag, bytes data, Py_ssize_t name_start, Py_ssize_t end) except -1
@cython.locals(attribute=Attribute)
cdef bint _keep_attribute(Tokenizer tag, int name, Py_ssize_t start, Py_ssize_t end, int quote, bint is_literal) except -1
@cython.locals(bit=cython.ulonglong)
cdef unsigned long long _bit(int name) noexcept
cdef Py_ssize_t _read_content(Tokenizer tag, bytes data, Py_ssize_t start, Py_ssize_t end) except -1
@cython.locals(close=Py_ssize_t)
cdef Py_ssize_t _read_declaration(Tokenizer tag, bytes data, Py_ssize_t at, Py_ssize_t end) except -1
cdef Py_ssize_t _read_comment(Tokenizer tag, bytes data, Py_ssize_t start, Py_ssize_t end) except -1
cdef bint _is_space(int byte) noexcept
cdef bint _is_letter(int byte) noexcept
cdef bint _follows_dashes(bytes data, Py_ssize_t at) noexcept
cdef bint _is_tag(bytes data, Py_ssize_t at, Py_ssize_t end, bytes opening) noexcept
cdef Py_ssize_t _raw_text_end(bytes data, Py_ssize_t at, Py_ssize_t end, bytes end_tag) noexcept
cdef Py_ssize_t _script_end(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
cdef Py_ssize_t _escape_end(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
