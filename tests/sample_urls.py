"""Seeded URLs that lie close to the line between an ordinary link and one to act on, for the tests of screens."""

from linksift.auditing.known_hosts import BRANDS, LURES, SHORTENERS
from linksift.urls.tracking import TRACKERS
from linksift.urls.wrappers import own_wrapper
from tests.urls.cleaning_cases import cleaning_cases

OWN_WRAPPERS = tuple(own_wrapper({"host": host, "parameter": "url"}) for host in ("*.go.example", "intranet"))
WRAPPED = [case.values[0] for case in cleaning_cases("unwrap")]
TARGET = "https%3A%2F%2Fexample.org%2F"

SCHEMES = [
    *["https://"] * 20,
    "http://",
    "HTTPS://",
    "//",
    "ftp://",
    "mailto:a@",
    "file://",
    "\\\\",
    " %5C%5C",
    "smb://",
]
HOSTS = [
    *("bad.example", "a.bad.example.", "mybamk.example", "mybank.example", "a.go.example", "intranet", "203.0.113.7"),
    *("[::1]", "u:p@example.com", "example.com:81", "аpple.com", "tеa.example", "www.google.co.uk.", "a@google.com"),
    "a." * 130 + "paypa1.com",
]
PATHS = [
    *("/a.pdf.exe", "/a.PDF%20%20.Scr.", "/a%2Epdf%2ebat", "/%E2%80%AEfdp.exe", "/a_pdf.lnk", "/a.pdf.js", "/url"),
    f"/CL0/{TARGET}/1/a-000000/b",
]
NAMES = [*(name.replace("*", "a") for name in TRACKERS), "UTM%5Fa", "own", *["url"] * 15, *["id"] * 15]
VALUES = [TARGET, "HTTP://example.org/", "aHR0cHM6Ly9iLm9yZy8", "%61HR0cHM6Ly9iLm9yZy8", "a.doc.exe", "", *["1"] * 8]
ALIKE = [("o", "0"), ("l", "1"), ("i", "l"), ("m", "rn"), ("w", "vv"), ("a", "a-"), ("e", "e_"), ("", "")]


def sample_url(generator):
    choose = generator.choice
    if generator.random() < 0.1:
        return choose(WRAPPED)
    host = choose([choose(HOSTS), imitation(generator), choose(sorted(SHORTENERS)), *["tea.example.com"] * 5])
    start = choose([choose(SCHEMES) + host] * 15 + ["", "javascript:", "data:text/html,"])
    query = "&".join(f"{choose(NAMES)}={choose(VALUES)}" for _ in range(generator.randint(1, 2)))
    return start + choose([choose(PATHS), "/", "/a", "/a.html"]) + choose(["", "", f"?{query}", f"#{query}"])


def imitation(generator):
    name, _, suffix = generator.choice(sorted(BRANDS)).partition(".")
    name, lure = name.replace(*generator.choice(ALIKE)), generator.choice(sorted(LURES))
    forms = [f"{name}.{suffix}", f"{name}.{suffix}.a.example", f"{lure}-{name}.example", f"{name}{lure}.co.uk"]
    return generator.choice(forms)
