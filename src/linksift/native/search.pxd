# The C side of search.py, which says what each primitive does. They are inlined into their callers.

cdef extern from "search.h":
    const bint IS_COMPILED "1"
    int byte_at "ls_byte_at" (bytes data, Py_ssize_t at, Py_ssize_t end) noexcept
    Py_ssize_t find "ls_find" (bytes data, Py_ssize_t start, Py_ssize_t end, int byte) noexcept
    Py_ssize_t find_far "ls_find_far" (bytes data, Py_ssize_t start, Py_ssize_t end, int byte) noexcept
    Py_ssize_t find2 "ls_find2" (bytes data, Py_ssize_t start, Py_ssize_t end, int a, int b) noexcept
    Py_ssize_t find4 "ls_find4" (bytes data, Py_ssize_t start, Py_ssize_t end, int a, int b, int c, int d) noexcept
    Py_ssize_t find6 "ls_find6" (
        bytes data, Py_ssize_t start, Py_ssize_t end, int a, int b, int c, int d, int e, int f
    ) noexcept
    Py_ssize_t find_outside "ls_find_outside" (
        bytes data, Py_ssize_t start, Py_ssize_t end, int low, int high, int a, int b, int c, int d, int e, int f
    ) noexcept
    Py_ssize_t find_pair "ls_find_pair" (bytes data, Py_ssize_t start, Py_ssize_t end, int first, int a, int b) noexcept
    Py_ssize_t find_unpaired "ls_find_unpaired" (
        bytes data, Py_ssize_t start, Py_ssize_t end, int first, int second, int other
    ) noexcept
    Py_ssize_t find_last "ls_find_last" (bytes data, Py_ssize_t start, Py_ssize_t end, int a, int b) noexcept
    Py_ssize_t find_joiner "ls_find_joiner" (bytes data, Py_ssize_t start, Py_ssize_t end, int a, int b, int c) noexcept
    Py_ssize_t skip "ls_skip" (bytes data, Py_ssize_t start, Py_ssize_t end, bytes classes, int mask) noexcept
    Py_ssize_t skip_back "ls_skip_back" (bytes data, Py_ssize_t start, Py_ssize_t end, bytes classes, int mask) noexcept
    Py_ssize_t skip_ascii "ls_skip_ascii" (bytes data, Py_ssize_t start, Py_ssize_t end) noexcept
    bint starts_with "ls_starts_with" (bytes data, Py_ssize_t start, Py_ssize_t end, const char* word) noexcept
    bint starts_exactly "ls_starts_exactly" (bytes data, Py_ssize_t start, Py_ssize_t end, const char* word) noexcept
    Py_ssize_t count_line_breaks "ls_count_line_breaks" (bytes data, Py_ssize_t start, Py_ssize_t end) noexcept
    Py_ssize_t count_characters "ls_count_characters" (bytes data, Py_ssize_t start, Py_ssize_t end) noexcept
    bint is_utf8 "ls_is_utf8" (bytes data) noexcept
    bytes cut "ls_cut" (bytes data, Py_ssize_t start, Py_ssize_t end)
    int append "ls_append" (bytearray buffer, bytes data, Py_ssize_t start, Py_ssize_t end) except -1
    str decode "ls_decode" (bytes data, Py_ssize_t start, Py_ssize_t end)
    str join_ascii "ls_join_ascii" (bytes prefix, bytes data, Py_ssize_t start, Py_ssize_t end)
    int look_up "ls_look_up" (bytes data, Py_ssize_t start, Py_ssize_t end, bytes table) noexcept
