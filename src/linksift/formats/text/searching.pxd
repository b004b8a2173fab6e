cimport cython

from linksift.model.text cimport Excerpt, Text
from linksift.native cimport search

@cython.locals(data=bytes, edits=list, backslash=Py_ssize_t, bracket=Py_ssize_t)
cdef Excerpt _respelled(Text text, bint join_lines, bint defanged)
