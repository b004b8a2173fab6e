"""The proxy for a URL, by `http_proxy`, `https_proxy`, `all_proxy` and `no_proxy`, in either letter case."""

from ipaddress import ip_address, ip_network
from urllib.request import getproxies_environment

from linksift.net.guard import is_under
from linksift.net.targets import Target


class Proxies:
    """The proxy variables as they stood when it was made."""

    def __init__(self) -> None:
        self._variables = getproxies_environment()
        self._exempt = self._variables.get("no", "").lower().replace(",", " ").split()

    def proxy_for(self, target: Target) -> str | None:
        """Return the proxy's URL, which may hold credentials, or None to connect directly."""
        proxy = self._variables.get(target.scheme) or self._variables.get("all")
        if not proxy or any(_covers(entry, target) for entry in self._exempt):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def _covers(entry: str, target: Target) -> bool:
    name = entry.removesuffix(f":{target.port}").lstrip("*.")
    if entry == "*" or is_under(target.host, name):
        return True
    try:
        return ip_address(target.host.strip("[]")) in ip_network(name, strict=False)
    except ValueError:
        return False
