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

    cpdef on_element(self)
    cpdef on_element_end(self)
    cpdef on_text(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_cdata(self, Py_ssize_t start, Py_ssize_t end)
    cpdef on_content(self, Py_ssize_t start, Py_ssize_t end)

    @cython.locals(own_rules=list, attribute=Attribute, rule=tuple, role=Role)
    cdef _read_attributes(self)
    cdef _read_value(self, Attribute attribute, Role role, syntax)
    @cython.locals(link=Link, has_alt=bint)
    cdef _describe(self, Py_ssize_t first)
    cdef _set_text(self, Link link, Py_ssize_t start, Py_ssize_t end)
    cdef _end_anchor(self, Py_ssize_t end)
    cdef _end_svg_style(self)
    @cython.locals(name=str)
    cdef _read_meta(self, Attribute content)
    cdef _read_likely_url(self, Attribute attribute, Role role)
    cdef _read_base(self, Attribute attribute, Role role)
    cdef tuple _rel(self)
    cdef Role _link_role(self)
    cdef Role _on_this_element(self, Role role)
    cdef str _element_name(self)
