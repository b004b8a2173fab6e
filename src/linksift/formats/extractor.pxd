cimport cython

from linksift.formats.loader cimport load
from linksift.model.resource cimport Resource

cdef dict _USUAL
cdef object _DEFAULTS, _LIMITS


@cython.final
cdef class Extractor:
    cdef object _address, _format, _encoding, _options, _message_links

    cpdef Resource resource(self, data)
    cpdef list links(self, data)
    @cython.locals(found=list)
    cpdef list links_of_each(self, documents)


@cython.locals(is_shared=bint)
cpdef extractor_for(format, base, encoding, options)
cpdef extractor_with(format, base, encoding, included, bare_domains, join_lines, schemes, limits)
