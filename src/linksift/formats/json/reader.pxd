cimport cython

from linksift.formats.context cimport ReadContext
from linksift.formats.json.strings cimport Strings
from linksift.formats.values cimport is_identifier, is_url, may_hold_link_when_unescaped, whole_link
from linksift.model.place cimport Role
from linksift.model.text cimport ExcerptBuilder, Text, excerpt
from linksift.native cimport search
from linksift.urls.resolver cimport Resolver

cdef Role _WHOLE_VALUE
cdef tuple _IN_STRING

@cython.locals(start=Py_ssize_t, end=Py_ssize_t, has_escape=bint)
cpdef Text string_at(Text text, tuple span)
cpdef list links_in(Text text, Strings strings, ReadContext context, int depth=*)
cpdef list value_links(Text value, ReadContext context, str part, Resolver resolver, int depth=*)
