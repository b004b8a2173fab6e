from linksift import Kind, Link
from linksift.summary import Summary, summarize


def test_counts():
    urls = ["mailto:ann@example.com", "tea", "https://a.example.com/", *["http://b.example.com/"] * 2]
    summary = summarize(iter([Link("//other.example/a.png", kind="image"), *map(Link, urls)]))
    assert summary.urls.most_common(1) == [("http://b.example.com/", 2)]
    assert summary.kinds[Kind.IMAGE] == 1
    assert summary.as_dict() == {
        "total": 6,
        "unique_urls": 5,
        "unique_hosts": 3,
        "unique_sites": 2,
        "sites": {"example.com": 3, "other.example": 1},
        "hosts": {"b.example.com": 2, "other.example": 1, "a.example.com": 1},
        "kinds": {"navigation": 5, "image": 1},
        "schemes": {"http": 2, "mailto": 1, "https": 1},
    }
    assert list(summary.as_dict()["sites"]) == ["example.com", "other.example"]


def test_no_links():
    assert summarize([]) == Summary()
