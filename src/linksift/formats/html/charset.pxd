from linksift.formats.html.parser cimport Parser

cdef int META, CHARSET, CONTENT, HTTP_EQUIV


cdef class _CharsetFinder(Parser):
    cdef str label

    cpdef on_element(self)
