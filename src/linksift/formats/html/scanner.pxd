cimport cython

from linksift.formats.css cimport scanner as css
from linksift.formats.html cimport lists, references, visible
from linksift.formats.html.collector cimport Collector
from linksift.formats.html.parser cimport Parser
from linksift.formats.html.tokenizer cimport Attribute
from linksift.model cimport link as links
from linksift.model.link cimport Link
from linksift.model.origin cimport Role
from linksift.model.text cimport Text
from linksift.native cimport search

cdef int A, STYLE, TEMPLATE, TITLE, ALT, AS, HTTP_EQUIV, NAME, PROPERTY, REL, REFRESH, FEW_LINKS
cdef object _URL, _CSS, _META, _BY_REL, _LIKELY, _BASE, _DOCUMENT
cdef list _HTML_RULES, _SVG_RULES, _COMMON_RULES, _NO_RULES, _USUAL_RELS, _USUAL_LINK_ROLES
cdef bytes _HEADER_TABLE, _META_NAME_TABLE, _REL_TABLE


cdef class Scanner(Parser):
    cdef readonly Collector collector
    cdef readonly str title
    cdef readonly dict meta
    cdef readonly list frames
    cdef Text _text
    cdef str _page_base
    cdef bint _has_base, _describes_page
    cdef Py_ssize_t _anchor_first, _anchor_last, _anchor_start

    cpdef on_element(self)
    cpdef on_content(self, Py_ssize_t start, Py_ssize_t end)

    @cython.locals(own_rules=list, attribute=Attribute, rule=tuple, role=Role)
    cdef _read_attributes(self)
    cdef _read_value(self, Attribute attribute, Role role, syntax)
    cdef _describe(self, Py_ssize_t first)
    cdef _end_anchor(self, Py_ssize_t end)
    @cython.locals(link=Link, eager=str)
    cdef _set_text(self, Py_ssize_t first, Py_ssize_t last, Py_ssize_t start, Py_ssize_t end)
    cdef _read_meta(self, Attribute content)
    @cython.locals(data=bytes, start=Py_ssize_t, end=Py_ssize_t)
    cdef int _look_up(self, int name, bytes table) except -1
    cdef _read_likely_url(self, Attribute attribute, Role role)
    cdef _read_base(self, Attribute attribute, Role role)
    cdef tuple _rel(self)
    cdef Role _link_role(self)
    cdef Role _on_this_element(self, Role role)
    cdef str _element_name(self)
