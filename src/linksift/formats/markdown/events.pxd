cimport cython

from linksift.model.text cimport ExcerptBuilder, Text
from linksift.native cimport search

cdef int TEXT, START, END, CODE, HTML, INLINE_HTML, FOOTNOTE, LINK, IMAGE, HEADING, CODE_BLOCK, TABLE, EMPHASIS, STRONG
cdef dict _NUMBERS
cdef object _NO_FORMULAS
cdef list _UNSAFE


@cython.final
cdef class HeadingNode:
    cdef readonly int level
    cdef readonly str text
    cdef readonly Py_ssize_t start, end


@cython.final
cdef class LinkNode:
    cdef readonly bint is_image
    cdef readonly str style, label, destination, unsafe, alt
    cdef readonly Py_ssize_t start, end, text_end
    cdef list words


@cython.final
cdef class Prose:
    cdef readonly list stretches
    cdef bytes _source
    cdef Py_ssize_t _start, _end, _examined
    cdef str _unsafe
    cdef bint _in_link

    cdef add(self, Py_ssize_t start, Py_ssize_t end, str unsafe)
    cdef close(self)
    cdef bint opens_in_link(self, Py_ssize_t start, Py_ssize_t end) except -1
    cdef bint closes_in_link(self, Py_ssize_t start, Py_ssize_t end) except -1
    cdef bint _may_hold_link(self) except -1
    @cython.locals(begun=bint, has_mark=bint, word=Py_ssize_t)
    cdef bint _follows_link(self, Py_ssize_t start) except -1


@cython.final
cdef class RawHtml:
    cdef public list excerpts, spans
    cdef readonly str enclosing
    cdef Text _text
    cdef bytes _source
    cdef ExcerptBuilder _builder
    cdef set _unsafe

    cdef add_line(self, str html, Py_ssize_t start, Py_ssize_t end)
    cdef add_inline(self, str html, Py_ssize_t start, Py_ssize_t end, bint in_table)
    cdef add_text(self, str text, Py_ssize_t start, Py_ssize_t end)
    cdef close(self)
    @cython.locals(written=bytes, kept=bytes, line_end=Py_ssize_t, length=Py_ssize_t, builder=ExcerptBuilder)
    cdef _add(self, str html, Py_ssize_t start, Py_ssize_t end)


@cython.final
cdef class EventWalker:
    cdef public list uses, code, linked_code, headings, footnotes
    cdef readonly Prose prose
    cdef readonly RawHtml html
    cdef readonly object formulas
    cdef bytes _source
    cdef list _open_uses, _heading, _literal_emphases
    cdef Py_ssize_t _stars, _underscores, _tildes, _tables
    cdef bint _in_code_block
    cdef str _unsafe
    cdef Py_ssize_t _reached, _block_start

    @cython.locals(span=dict, start=Py_ssize_t, end=Py_ssize_t)
    cdef _walk(self, events)
    @cython.locals(kind=int)
    cdef _take(self, dict event, Py_ssize_t start, Py_ssize_t end)
    cdef _other(self, int kind, value, Py_ssize_t start, Py_ssize_t end)
    cdef _text(self, str text, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(use=LinkNode)
    cdef _show(self, str text, Py_ssize_t start, Py_ssize_t end)
    cdef _break(self, Py_ssize_t start, Py_ssize_t end)
    cdef _code(self, str code, Py_ssize_t start, Py_ssize_t end)
    cdef _add_code(self, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(use=LinkNode)
    cdef _inline_html(self, str html, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(name=int)
    cdef _start(self, tag, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(name=int, use=LinkNode, outer=LinkNode)
    cdef _end(self, tag, Py_ssize_t start, Py_ssize_t end)
    cdef Py_ssize_t _delimiter_length(self, int emphasis, Py_ssize_t start) except -1
    cdef _start_emphasis(self, Py_ssize_t start, Py_ssize_t end)
    cdef _end_emphasis(self, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(bits=int)
    cdef _count_mark(self, int mark, int step)
    cdef str _cell_mark(self)


@cython.locals(character=Py_UCS4, previous=Py_UCS4)
cdef bint _is_collapsed(str text) except -1
cdef str _name_of(dict tag)
