cimport cython

from linksift.model.link cimport Link, new_link, set_text, set_text_span, set_url
from linksift.model.place cimport Place, Role
from linksift.native cimport search
from linksift.urls.resolver cimport Resolver

cdef int LETTER, DIGIT, SPACE, IN_SCHEME, IN_URL, NO_MARK, BEGINS_VALUE, _MAX_PATH
cdef bytes _CLASSES, _VOCABULARY_HOSTS

@cython.locals(is_dotted=bint)
cpdef bint may_hold_link_when_unescaped(bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
cdef bint _is(bytes data, Py_ssize_t at, Py_ssize_t end, int mask) noexcept
@cython.locals(rest=Py_ssize_t)
cpdef bint is_url(bytes value) except -1
cpdef Link whole_link(Place place, Role role, Resolver resolver, str text=*)
cpdef str longer_path(str path, str step)
cpdef bint is_identifier(bytes uri) except -1
