cimport cython

from linksift.formats.loader cimport load
from linksift.model.resource cimport Resource

cdef dict _USUAL


@cython.final
cdef class Extractor:
    cdef object _address, _format, _encoding, _options, _has_no_address

    cpdef Resource resource(self, data)
    cpdef list links(self, data)
    @cython.locals(found=list)
    cpdef list links_of_each(self, documents)
