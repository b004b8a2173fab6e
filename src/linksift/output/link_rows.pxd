cimport cython

from linksift.model.link cimport Link
from linksift.output.json_text cimport json_line
from linksift.urls.parts cimport host_of


@cython.locals(url=str, host=str, rel=tuple)
cpdef str json_row(Link link)
@cython.locals(url=str, host=str, rel=tuple)
cpdef str csv_row(Link link)
cdef str _kind_of(Link link)
@cython.locals(number=cython.longlong)
cdef str _number(value, str missing)
cdef str _in_json(str text)
cdef str _json_name(str name)
cdef str _cell(str text)
cdef bint _is_plain_cell(str text) except -1
@cython.locals(character=Py_UCS4)
cdef bint _is_plain(str text) except -1
