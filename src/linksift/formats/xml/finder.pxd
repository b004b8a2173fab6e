cimport cython

from linksift.formats.context cimport ReadContext
from linksift.formats.values cimport is_url, longer_path, may_hold_link_when_unescaped, whole_link
from linksift.formats.xml.syntax cimport Unescaper
from linksift.model.place cimport Role
from linksift.model.text cimport Text
from linksift.urls.resolver cimport Resolver


@cython.final
cdef class Name:
    cdef readonly str written, lower, local, step
    cdef readonly bint is_always_read, is_html, is_identifier, is_metadata, is_title, is_link, is_image
    cdef readonly object url_kind
    cdef public Role role


@cython.final
cdef class Element:
    cdef public str name, local, path, base, title
    cdef readonly Element parent
    cdef readonly Py_ssize_t depth
    cdef public bint is_plain
    cdef readonly Name tag
    cdef dict _children
    cdef list _titled_links

    cdef Element begin(self, Name name, Element parent, str path)
    cpdef give_title_to(self, link)
    @cython.locals(number=Py_ssize_t)
    cdef Py_ssize_t count(self, Name name) except -1
    @cython.locals(element=Element)
    cdef Element child(self, Name name)
    cdef str part(self, ReadContext outer)
    cpdef ReadContext context(self, ReadContext outer)
    cdef close(self)


@cython.final
cdef class LinkFinder:
    cdef public list links
    cdef public str root, root_prefix
    cdef bytes _utf8
    cdef ReadContext _context
    cdef Unescaper _unescaper
    cdef Resolver _resolver
    cdef set _namespaces

    @cython.locals(holds_url=bint, value=Text)
    cdef in_text(self, Element element, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(role=Role)
    cdef Role _role_of_text(self, Element element, kind)
    cdef _whole_link(self, Element element, Text value, Role role, str base, str label)
    cdef bint holds_html(self, Element element) except -1
    cdef _kind_of_text(self, Element element, bytes value)
