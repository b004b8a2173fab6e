cimport cython

from linksift.formats.encodings cimport decode
from linksift.model.link cimport Link, new_link, set_rel, set_text, set_url
from linksift.model.place cimport Markup, Place, Role
from linksift.model.resource cimport DocumentInfo
from linksift.model.text cimport Text


@cython.final
cdef class Tally:
    cdef public Py_ssize_t pixels
    cdef public list problems
    cdef public object unpacked, parts


@cython.final
cdef class ReadContext:
    cdef public object options
    cdef public str source, page, base, encoding, part
    cdef public bint packed, links_only, is_xhtml, is_guess
    cdef public Py_ssize_t depth
    cdef public DocumentInfo info
    cdef public Tally tally

    cpdef Text decode(self, content, declared=*)
    @cython.locals(place=Place)
    cpdef Place place(self, Text text, Markup markup=*)
    @cython.locals(place=Place)
    cpdef Place place_at(self, Text text, str part)
    cdef str _part_at(self, str part)
    cpdef document(self, format, links, Text text=*)
    @cython.locals(inner=ReadContext)
    cpdef ReadContext at(self, str part=*, bint packed=*, str base=*)
    cpdef check_size(self, size)
