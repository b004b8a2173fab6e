cimport cython

from linksift.formats.context cimport ReadContext
from linksift.formats.markdown.events cimport EventWalker, LinkNode
from linksift.formats.markdown.pruning cimport may_hold_url
from linksift.model.link cimport Link, new_link, set_text, set_url, start_in
from linksift.model.place cimport Place, Role
from linksift.model.text cimport Text
from linksift.native cimport search
from linksift.urls.resolver cimport Resolver, trim

cdef int _PLAIN, _BACKSLASH, _AMPERSAND, _CLOSING, _SPACE, _LINE_FEED
cdef bytes _CLASSES
cdef Role _ANCHOR, _IMAGE

@cython.locals(last=Py_ssize_t)
cdef list _in_order(list links, Text text)


@cython.final
cdef class _Page:
    cdef readonly Py_ssize_t body_start
    cdef readonly object dialects
    cdef readonly EventWalker outline
    cdef readonly bint is_pruned
    cdef bint _is_usual
    cdef bytes _source
    cdef Text _text
    cdef Place _place
    cdef ReadContext _context
    cdef Resolver _resolver
    cdef set _labels
    cdef list _links

    @cython.locals(use=LinkNode, references=dict)
    cdef _add_uses(self)
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t)
    cdef _add_bare_links(self)
    cdef Py_ssize_t _opening_after(self, Py_ssize_t at) noexcept
    @cython.locals(source=bytes, written=bytes, start=Py_ssize_t, end=Py_ssize_t, role=Role, raw=str)
    cdef _add(self, Py_ssize_t at, bint is_image, str shown)
