cimport cython

from linksift.formats.context cimport ReadContext
from linksift.model.resource cimport DocumentInfo, Resource
from linksift.model.text cimport Text

@cython.locals(context=ReadContext)
cpdef load(Resource resource, options, wanted=*, bint links_only=*)
cdef _load(Resource resource, ReadContext context, wanted)
cdef _prepare(Resource resource, content, ReadContext context)
cdef _read(content, format, ReadContext context)
cdef _finish(document, format, Resource resource, ReadContext context)
cdef _make_room(ReadContext context)
