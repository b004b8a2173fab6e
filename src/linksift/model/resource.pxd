cimport cython


@cython.final
cdef class Resource:
    cdef public object content, source, address, format, charset, name, media_type, origin, refresh


@cython.final
cdef class DocumentInfo:
    cdef public object format, encoding, base_href, anchors, limits
    cdef public Py_ssize_t room
    cdef public bint is_local, in_message
