cimport cython

from linksift.formats.css cimport scanner as css
from linksift.formats.html cimport references, visible
from linksift.formats.html.collector cimport Collector
from linksift.formats.html.parser cimport Parser
from linksift.formats.html.tokenizer cimport Attribute
from linksift.model cimport link as links
from linksift.model.link cimport Link
from linksift.model.origin cimport Role
from linksift.model.text cimport Excerpt, ExcerptBuilder, Text
from linksift.native cimport search

cdef int A, STYLE, TEMPLATE, TITLE, ALT, AS, HTTP_EQUIV, NAME, PROPERTY, REL
cdef object _URL, _CSS, _META, _BY_REL, _LIKELY, _BASE, _DOCUMENT
cdef list _HTML_RULES, _SVG_RULES, _COMMON_RULES, _NO_RULES


cdef class Scanner(Parser):
    cdef readonly Collector collector
    cdef readonly str title
    cdef readonly dict meta
    cdef readonly list frames
    cdef Text _text
    cdef str _page_base
    cdef bint _has_base
    cdef Py_ssize_t _anchor_first, _anchor_last, _anchor_start
    cdef ExcerptBuilder _svg_style
    cdef dict _rels, _link_roles

    cpdef run(self)
    cpdef on_element(self)
    cpdef on_end_tag(self)
    cpdef on_text(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_cdata(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_content(self, Py_ssize_t start, Py_ssize_t end)

    @cython.final
    @cython.locals(own_rules=list, attribute=Attribute, rule=tuple)
    cdef _read_attributes(self)
    @cython.final
    cdef _read_value(self, Attribute attribute, Role role, syntax)
    @cython.final
    @cython.locals(link=Link)
    cdef _describe(self, Py_ssize_t first)
    @cython.final
    cdef _set_text(self, Link link, Py_ssize_t start, Py_ssize_t end)
    @cython.final
    cdef bint _anchor_was_closed(self) except -1
    @cython.final
    cdef _end_anchor(self, Py_ssize_t end)
    @cython.final
    cdef _end_svg_style(self)
    @cython.final
    @cython.locals(name=str)
    cdef _read_meta(self, Attribute content)
    @cython.final
    cdef _read_likely_url(self, Attribute attribute, Role role)
    @cython.final
    cdef _read_base(self, Attribute attribute, Role role)
    @cython.final
    cdef tuple _rel(self)
    @cython.final
    cdef Role _link_role(self)
    @cython.final
    cdef Role _on_this_element(self, Role role)
    @cython.final
    cdef str _element_name(self)
