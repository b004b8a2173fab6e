cimport cython

from linksift.formats.values cimport may_hold_link_when_unescaped
from linksift.formats.xml.finder cimport Element, LinkFinder, Name
from linksift.formats.xml.syntax cimport Unescaper
from linksift.formats.xml.tokenizer cimport Tokenizer
from linksift.model.text cimport Text
from linksift.native cimport search

cdef int LEAF, START, END, COMMENT, INSTRUCTION, ENTITY
cdef bytes _SPACES


@cython.final
cdef class Scanner:
    cdef public list links
    cdef readonly dict meta
    cdef readonly str base
    cdef Text _text
    cdef bytes _utf8
    cdef object _context, _html_start
    cdef Unescaper _unescaper
    cdef LinkFinder _finder
    cdef Tokenizer _markup
    cdef Element _current, _anchor
    cdef dict _open, _names
    cdef Py_ssize_t _too_deep
    cdef list _anchor_links, _anchor_text

    @cython.locals(text_start=Py_ssize_t)
    cpdef scan(self)
    cdef _take(self, int kind, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(name=Name)
    cdef Name _name(self)
    @cython.locals(is_wanted=bint)
    cdef _leaf(self, Name name, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(is_empty=bint)
    cdef _start_tag(self, Name name, Py_ssize_t start, Py_ssize_t end)
    cdef Element _child(self, Name name)
    cdef _end_tag(self, str name)
    cdef Element _close(self)
    cdef _content(self, Element element, Py_ssize_t start, Py_ssize_t end)
    cdef bint _begins_html(self, Name name) except -1


cdef bint _describes_file(Element element) except -1
