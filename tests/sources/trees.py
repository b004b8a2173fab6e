"""Folders for tests."""

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(32)
BROKEN_GZIP = b"\x1f\x8b\x08\0\0\0\0\0\0\x03"


def make_tree(root, files):
    """Write `files`, which maps paths to text or bytes; a path that ends in / is an empty folder."""
    for name, content in files.items():
        path = root / name
        if name.endswith("/"):
            path.mkdir(parents=True, exist_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root
