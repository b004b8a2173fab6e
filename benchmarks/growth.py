"""Show that time and memory grow linearly: what ten times the input costs, on runs of awkward markup.

    python benchmarks/growth.py [FORMAT...]

Each input is one endless line, and `text`, `line` and `column` of every link are read, last link first.
"""

import argparse
import time
import tracemalloc

import linksift

SMALL = 40_000
COMMON = ["a.", "(", "a@", "<", "<!--", "<svg>", "<a href=x>", "url(", "["]
# A unit that is repeated; what stands before a | comes once.
RUNS = {
    "html": [
        *COMMON,
        *("<a href=x><b>é", "<svg><a href=x><title>", "<svg><desc><i>", "<b><div></b>", "<svg></p>", "<li><span>"),
        *("<template>", "<script>|<!--<script>", "<style>|url(a)", "<a |b=c ", "<img alt=x srcset='|a 1x,", "&#"),
        *("<base href=a>", "<svg><style>", "<iframe srcdoc='<a href=x>'></iframe>", "<p style=a:url(b)>"),
    ],
    "css": [*COMMON, "url(a)", "image-set(", "\\", "/*", "@import", "a\\a ("],
    "text": [*COMMON, "a:", "a.com ", "http://", "<http://a", "あ.", '"a",', "http://a.com/|(", "http://a.com/|."],
    "markdown": [*COMMON, "[a](b)", "![", "[a]: ", "> ", "`", "www.a.com "],
}
WIDEST = {"include": ("text", "scripts", "comments", "code", "defanged"), "bare_domains": "all", "join_lines": True}


def read_all(data: bytes, format: str, options: dict) -> list[tuple]:
    links = linksift.extract(data, format=format, base="https://example.com/", **options)
    return [(link.url, link.text, link.line, link.column) for link in reversed(links)]


def seconds(*arguments) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        read_all(*arguments)
        times.append(time.process_time() - started)
    return min(times)


def peak_memory(*arguments) -> int:
    tracemalloc.start()
    read_all(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("formats", nargs="*", default=list(RUNS))
    print(f"{'ten times the input costs':50}{'time':>17}{'with every option':>20}{'memory':>9}")
    for format in parser.parse_args().formats:
        for run in RUNS[format]:
            start, _, unit = run.rpartition("|")
            inputs = [(start + unit * (size // len(unit)) + "'>").encode() for size in (SMALL, 10 * SMALL)]
            columns = []
            for options in ({}, WIDEST):
                before, after = (seconds(data, format, options) for data in inputs)
                columns.append(f"{after / before:5.1f}x {after * 1000:7.1f} ms")
            before, after = (peak_memory(data, format, {}) for data in inputs)
            print(f"{format:10}{run:40}{columns[0]:>17}{columns[1]:>20}{after / before:8.1f}x", flush=True)


if __name__ == "__main__":
    main()
