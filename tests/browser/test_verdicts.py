"""Chromium is the reference: what it opens is never dead, and what it refuses is never ok."""

import os
import shutil
import ssl
import subprocess
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from playwright.sync_api import Error

from tests.browser.conftest import FLAGS
from tests.net.servers import Server, no_proxies, page, raw, reply  # noqa: F401
from tests.net.test_like_a_browser import CA, OLD_CIPHERS, OVERLOOKED, PACKED, REFUSED, command

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n"


@pytest.fixture(scope="module")
def compare(browser, tmp_path_factory):
    """Gives whether a Chromium that trusts the tests' authority loads a URL to its end, and our status."""
    if not shutil.which("certutil"):
        pytest.skip("certutil, of NSS, is not on PATH")
    home = tmp_path_factory.mktemp("home")
    store = home / ".pki" / "nssdb"
    store.mkdir(parents=True)
    CA.cert_pem.write_to_path(home / "ca.pem")
    for arguments in (["-N", "--empty-password"], ["-A", "-n", "tests", "-t", "C,,", "-i", home / "ca.pem"]):
        subprocess.run(["certutil", "-d", f"sql:{store}", *arguments], check=True)
    options = {"executable_path": shutil.which("chromium"), "args": FLAGS, "env": os.environ | {"HOME": str(home)}}

    def both(url):
        with chromium.new_context() as context:
            try:
                opens = context.new_page().goto(url.partition("#")[0]).ok
            except Error:
                opens = False
        return opens, *command(home, [url], "--retries", "0", SSL_CERT_FILE=str(home / "ca.pem"))[1]

    with browser.browser_type.launch(**options) as chromium:
        yield both


def bare_certificate(issuer, *extensions):
    """One without the key identifiers that Python 3.13's strict flag asks for, and without its chain."""
    key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    builder = x509.CertificateBuilder(
        x509.load_pem_x509_certificate(issuer.cert_pem.bytes()).subject,
        x509.Name.from_rfc4514_string("CN=tests"),
        key.public_key(),
        x509.random_serial_number(),
        now - timedelta(1),
        now + timedelta(1),
    )
    for extension in (x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), *extensions):
        builder = builder.add_extension(extension, critical=False)
    signed = builder.sign(serialization.load_pem_private_key(issuer.private_key_pem.bytes(), None), hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    return trustme.LeafCert(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain), signed.public_bytes(pem), []
    )


@pytest.mark.parametrize("head", OVERLOOKED, ids=range(len(OVERLOOKED)))
def test_headers_that_it_overlooks(compare, head):
    with Server({"/": raw(HEAD + head + b"\r\ntea")}) as site:
        assert compare(site.url("/#top")) == (True, "ok")


@pytest.mark.parametrize("head", REFUSED, ids=range(len(REFUSED)))
def test_headers_that_it_refuses(compare, head):
    with Server({"/": raw(HEAD + head + b"\r\n\r\ntea")}) as site:
        assert compare(site.url()) == (False, "unsure")


@pytest.mark.parametrize("name", PACKED)
def test_encodings(compare, name):
    with Server({"/": page(PACKED[name], headers={"Content-Encoding": name})}) as site:
        assert compare(site.url("/#lost")) == (True, "dead")


@pytest.mark.parametrize("cipher", OLD_CIPHERS)
def test_tls_1_2_with_rsa_or_cbc(compare, cipher):
    with Server({"/": page("Tea")}, certificate=CA.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)) as site:
        site.socket.context.maximum_version = ssl.TLSVersion.TLSv1_2
        site.socket.context.set_ciphers(cipher)
        assert compare(site.url()) == (True, "ok")


def test_a_certificate_that_only_a_strict_check_rejects(compare):
    with Server({"/": page("Tea")}, certificate=bare_certificate(CA)) as site:
        assert compare(site.url()) == (True, "ok")


def test_a_missing_intermediate_that_it_fetches(compare):
    middle = CA.create_child_ca()
    with Server({"/ca": reply(body=ssl.PEM_cert_to_DER_cert(middle.cert_pem.bytes().decode()))}) as issuer:
        where = x509.AccessDescription(
            x509.AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(issuer.url("/ca"))
        )
        certificate = bare_certificate(middle, x509.AuthorityInformationAccess([where]))
        with Server({"/": page("Tea")}, certificate=certificate) as site:
            assert compare(site.url()) == (True, "unsure")


@pytest.mark.parametrize(("name", "last_year"), [("127.0.0.1", 2020), ("other.test", 2100)])
def test_a_certificate_that_has_expired_or_is_anothers(compare, name, last_year):
    certificate = CA.issue_cert(name, not_after=datetime(last_year, 1, 1, tzinfo=UTC))
    with Server({"/": page("Tea")}, certificate=certificate) as site:
        assert compare(site.url()) == (False, "dead")
