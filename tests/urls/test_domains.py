import random

from linksift.urls.domains import listed
from linksift.urls.parts import domains_of


def test_finds_the_nearest_domain_above_a_host():
    generator = random.Random(1)
    for _ in range(2000):
        host = ".".join(generator.choices(["a", "bb", "c" * 124, "d" * 125, ""], k=generator.randint(1, 5)))
        table = {domain for domain in (host[at:] for at in range(len(host))) if generator.random() < 0.5}
        table |= {domain.removesuffix(".") for domain in table}
        assert listed(host, table) == next((domain for domain in domains_of(host) if domain in table), None)
