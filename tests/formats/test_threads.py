import pickle
import subprocess
import sys

from tests.formats.mail.building import attachment, compound_file, multipart, storage
from tests.formats.packages import docx, paragraph, run, zipped
from tests.formats.pdf.building import column, pdf

# In a process of its own, so that the readers are first imported by the threads, and a crash in PDFium is a failure.
# Slow imports overlap, which would show a deadlock between them.
PROGRAM = """
import pickle, sys, time
from concurrent.futures import ThreadPoolExecutor
import linksift

def urls(data):
    return [link.url for link in linksift.extract(data, include=["text"])]

def dawdle(event, arguments):
    if event == "exec" and "linksift" in getattr(arguments[0], "co_filename", ""):
        time.sleep(0.005)

sys.addaudithook(dawdle)
sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(12) as pool:
    pickle.dump(list(pool.map(urls, pickle.load(sys.stdin.buffer))), sys.stdout.buffer)
"""


def documents(url):
    printed = pdf(column(url), *[column(*["Words on a page"] * 20, font="R")] * 3)
    return [
        printed,
        b"From: jo@example.org\n" + multipart(attachment("a.pdf", printed)),
        compound_file(storage({0x1000: url})),
        docx(paragraph(run(url))),
        zipped({"a.pdf": printed}),
        rf"{{\rtf1 {url}}}",
        f"<a href={url}>",
        f"<rss><link>{url}</link></rss>",
        f'["{url}"]',
        f"[a]({url})",
        f"@import url({url});",
        f"See {url}.",
    ]


def test_every_kind_of_document_in_many_threads_at_once():
    urls = [f"https://example.com/{number}" for number in range(25)]
    cases = [(data, [url]) for url in urls for data in documents(url)]
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        input=pickle.dumps([data for data, _ in cases]),
        capture_output=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr.decode()
    assert pickle.loads(done.stdout) == [expected for _, expected in cases]
