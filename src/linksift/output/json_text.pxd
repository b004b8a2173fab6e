cimport cython

cdef dict _OPENINGS


@cython.locals(parts=list)
cpdef str json_line(value)
cdef _add(list parts, value)
cdef _add_object(list parts, members)
cdef _close(list parts, str bracket, bint ends_in_comma)
cdef bint _is_plain(text) except -1
