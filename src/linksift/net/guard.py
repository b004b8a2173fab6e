"""Which addresses a link in someone else's document must not make us visit. Pure functions."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# IPv6 ranges that carry an IPv4 address in their last 32 bits: mapped, translated and NAT64.
_CARRIERS = tuple(map(ip_network, ("::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96")))
# Not for the public internet, though some versions of `ipaddress` say so.
_ALSO_PRIVATE = tuple(map(ip_network, ("192.0.0.0/24", "168.63.129.16/32", "::/96", "64:ff9b:1::/48", "fec0::/10")))


@lru_cache(maxsize=4096)
def private_kind(host: str) -> str | None:
    """Return `loopback`, `link-local` or `private` for such an address, or None for a public one or a name.

    `host` is a parsed URL's host, or an address that DNS gave. `localhost` is loopback whatever DNS says.
    """
    if is_under(host, "localhost"):
        return "loopback"
    try:
        address = _innermost(ip_address(host.strip("[]")))
    except ValueError:
        return None
    if address.is_loopback or address.is_unspecified:
        return "loopback"
    if address.is_link_local:
        return "link-local"
    if not address.is_global or address.is_multicast or any(address in network for network in _ALSO_PRIVATE):
        return "private"
    return None


def refusal(host: str, addresses: tuple[str, ...] = ()) -> str | None:
    """Return why `host`, which resolves to `addresses`, is not to be visited, or None if it is public."""
    if kind := private_kind(host):
        return f"{host} is a {kind} address"
    for address in addresses:
        if kind := private_kind(address):
            return f"{host} resolves to a {kind} address"
    return None


def is_under(host: str, domain: str) -> bool:
    """Tell whether `host` is `domain` or one of its subdomains."""
    return f".{host.rstrip('.')}".endswith(f".{domain}")


def _innermost(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    if any(address in network for network in _CARRIERS):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour or address
