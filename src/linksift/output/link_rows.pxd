cimport cython

from linksift.model.link cimport Link
from linksift.model.place cimport Place, Role
from linksift.model.text cimport Text
from linksift.output.json_text cimport json_line
from linksift.urls.parts cimport origin_end

cdef Py_ssize_t _MOST_ORIGINS


@cython.final
cdef class LinkRows:
    cdef bint _is_csv
    cdef tuple _shared_values
    cdef str _shared
    cdef dict _addresses

    @cython.locals(raw=str, text=str)
    cdef str _row(self, Link link)
    cdef str _cell(self, str name, str text)
    cdef str _encoded(self, dict values)
    cdef str _shared_part(self, Link link)
    cdef str _encoded_role(self, tuple values)
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, line=Py_ssize_t, column=Py_ssize_t)
    cdef str _position(self, Link link)
    @cython.locals(is_shared=bint, origin=str)
    cdef str _address(self, Link link)


@cython.locals(character=Py_UCS4)
cdef bint _is_plain(str text) except -1
