cimport cython

from linksift.formats.text.collector cimport has_no_address, links_in

cdef tuple _ESCAPES


@cython.locals(character=Py_UCS4, special=str, written=str)
cpdef str escape(str text)


@cython.final
cdef class Anchor:
    cdef readonly str start_tag, text


@cython.final
cdef class AnchorMaker:
    cdef readonly object rel, target, css_class, shorten, change

    @cython.locals(values=dict)
    cpdef Anchor anchor_for(self, link)
    cdef _shortened(self, str address)


cdef _string(name, value)
cdef bint _is_forbidden(href) except -1
@cython.locals(pieces=list, anchor=Anchor)
cpdef str link_text(str text, AnchorMaker maker, options)
