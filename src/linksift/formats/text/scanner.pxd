cimport cython

from linksift.formats.text cimport characters, emails, hosts, url_end
from linksift.formats.text.hosts cimport Host
from linksift.formats.text.bare_domains cimport BareDomain
from linksift.native cimport search
from linksift.urls.resolver cimport Resolver

cdef int LETTER, DIGIT, SCHEME_MARK, USERINFO, SCHEME, LONGEST_SCHEME, LONGEST_EMPHASIS
cdef int HOST, SLASHES, FILE, MAIL, PHONE, OPAQUE
cdef bytes _CLASSES, _SHAPES
cdef Resolver _RESOLVER


cdef class Scanner:
    cdef readonly bytes data
    cdef readonly frozenset schemes
    cdef bint finds_www, finds_likely, finds_all, finds_emails
    cdef public bint in_cells
    cdef Host _host
    cdef Py_ssize_t _previous_end

    @cython.final
    cdef void begin(self, bytes data, str bare_domains, bint emails, frozenset schemes)
    cpdef void found(self, Py_ssize_t start, Py_ssize_t end, str url)
    cpdef bint is_defanged(self, Py_ssize_t start, Py_ssize_t end) except -1
    @cython.locals(data=bytes, size=Py_ssize_t, at=Py_ssize_t, wide_dot=Py_ssize_t, mark=int)
    cpdef void scan(self)
    @cython.locals(data=bytes, start=Py_ssize_t, shape=int, end=Py_ssize_t)
    @cython.final
    cdef Py_ssize_t _at_colon(self, Py_ssize_t colon) except -1
    @cython.locals(data=bytes, shape=int, plus=Py_ssize_t)
    @cython.final
    cdef int _shape_of(self, Py_ssize_t start, Py_ssize_t colon) except -1
    @cython.locals(start=Py_ssize_t)
    cdef Py_ssize_t _web_scheme_start(self, Py_ssize_t colon) except -1
    @cython.locals(code=int)
    cdef bint _continues_word(self, Py_ssize_t start) except -1
    @cython.locals(data=bytes, opener=int, name=Py_ssize_t)
    cdef int _opener_of(self, Py_ssize_t start) except -1
    @cython.locals(data=bytes, has_slashes=bint, body=Py_ssize_t, first=int, end=Py_ssize_t)
    @cython.final
    cdef Py_ssize_t _url_end(self, int shape, Py_ssize_t start, int opener) except -1
    @cython.locals(data=bytes, host=Host, name=Py_ssize_t, end=Py_ssize_t)
    @cython.final
    cdef Py_ssize_t _authority_end(self, Py_ssize_t start, int opener) except -1
    @cython.locals(data=bytes, end=Py_ssize_t, at_sign=Py_ssize_t)
    cdef Py_ssize_t _userinfo_end(self, Py_ssize_t start) except -1
    @cython.locals(data=bytes, host=Host, following=int)
    cdef bint _is_unfinished(self) except -1
    @cython.locals(data=bytes, has_root=bint, end=Py_ssize_t)
    cdef Py_ssize_t _tail_end(self, Py_ssize_t host_end, int opener) except -1
    @cython.locals(end=Py_ssize_t)
    cdef Py_ssize_t _phone_end(self, Py_ssize_t start, int opener) except -1
    @cython.locals(data=bytes, host=Host, start=Py_ssize_t, prefix=bytes)
    cdef Py_ssize_t _at_dot(self, Py_ssize_t dot) except -1
    @cython.locals(data=bytes, start=Py_ssize_t, www=Py_ssize_t)
    cdef Py_ssize_t _name_start(self, Py_ssize_t dot) except -1
    @cython.locals(data=bytes)
    cdef bint _follows_break(self, Py_ssize_t at) except -1
    @cython.locals(data=bytes, host=Host, has_www=bint, is_meant=bint)
    cdef bint _is_domain(self) except -1
    @cython.locals(data=bytes, end=Py_ssize_t)
    cdef bint _is_local_part(self) except -1
    @cython.locals(data=bytes, previous=int, word=Py_ssize_t)
    cdef bint _continues_name(self, Py_ssize_t start) except -1
    @cython.locals(data=bytes, host=Host, start=Py_ssize_t, end=Py_ssize_t)
    cdef Py_ssize_t _at_at_sign(self, Py_ssize_t at_sign) except -1
    @cython.locals(data=bytes, written=bytes, url=str)
    @cython.final
    cdef Py_ssize_t _accept(self, bytes prefix, Py_ssize_t start, Py_ssize_t end) except -1
    cdef bytes _lowered(self, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(data=bytes, follows_underscore=bint)
    @cython.final
    cdef bint _is_in_identifier(self, Py_ssize_t start, Py_ssize_t end) except -1


@cython.locals(previous=int, following=int)
cdef bint _is_in_number(bytes data, Py_ssize_t at) noexcept
cdef bytes _mail_address(bytes written)
