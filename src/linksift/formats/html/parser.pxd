cimport cython

from linksift.formats.html cimport references
from linksift.formats.html.open_elements cimport OpenElements
from linksift.formats.html.tokenizer cimport Attribute, Tokenizer
from linksift.native cimport search

cdef int BREAKS_OUT, RULES_OUT_FRAMES, IN_FRAMESET, SVG_HOLDS_HTML, MATHML_HOLDS_HTML, FOREIGN_ROOT, UNUSUAL
cdef int BODY, BR, FONT, FORM, FRAMESET, HEAD, HTML, IMAGE, IMG, P, TEMPLATE
cdef int SVG, ANNOTATION, MGLYPH, MALIGNMARK, KNOWN_ELEMENTS
cdef bytes _CLASSES


cdef class Parser(Tokenizer):
    cdef readonly OpenElements open
    cdef readonly bint is_html, is_svg
    cdef bint _is_xml, _tracks_html, _before_head, _in_frameset, _in_form
    cdef set _root_attributes

    cpdef on_element(self)
    cpdef on_element_end(self)
    cpdef bint on_start_tag(self) except -1
    cpdef on_end_tag(self)
    cpdef str value(self, int name)

    cdef bint _apply_start_tag(self, int classes) except -1
    cdef bint _foreign_element(self, bint is_svg) except -1
    @cython.locals(first=Py_ssize_t, last=Py_ssize_t)
    cdef int _spare_number(self) except -1
    cdef void _steer_tokenizer(self) noexcept
    cdef int _track_html(self) except -1
    cdef bint _stays_foreign(self) except -1
    cdef bint _styles_text(self) except -1
    cdef bint _holds_html(self, bint is_svg) except -1
    cdef bint _admit(self) except -1
    @cython.locals(attribute=Attribute)
    cdef int _drop_repeated_attributes(self) except -1
    cdef int _watch_for_body(self) except -1
