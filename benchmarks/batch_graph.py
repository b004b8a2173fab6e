"""Measure the time and memory of `linksift batch --graph`, on tables of growing size.

    python benchmarks/batch_graph.py

The tables are made from WAT files in which nearly every link is an edge of its own. Then only the graph is
measured, as a whole process. The peer is the same count in pyarrow, with all rows in memory. Linux and macOS only.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.parquet
from batch import METER, record

LINKS_IN_PAGE = 100
PAGES_IN_FILE = 2500
PEER = """
import sys, pyarrow as pa, pyarrow.compute as pc, pyarrow.dataset, pyarrow.parquet
rows = pyarrow.dataset.dataset(sys.argv[1]).to_table(columns=["page_url", "host"])
sources = pc.struct_field(pc.extract_regex(rows["page_url"], "://(?P<host>[^/:]+)"), 0)
hosts = ["source_host", "target_host"]
edges = pa.table([sources, rows["host"]], names=hosts).group_by(hosts).aggregate([([], "count_all")])
pyarrow.parquet.write_table(edges.sort_by([(name, "ascending") for name in hosts]), sys.argv[2], compression="zstd")
"""


def write_wat(path: Path, chance: random.Random) -> None:
    def address() -> str:
        return f"https://www.site-{chance.randrange(100_000)}.com/"

    with path.open("wb") as file:
        for _ in range(PAGES_IN_FILE):
            page = {"Links": [{"path": "A@/href", "url": address()} for _ in range(LINKS_IN_PAGE)]}
            block = {"Envelope": {"Payload-Metadata": {"HTTP-Response-Metadata": {"HTML-Metadata": page}}}}
            file.write(record("metadata", address(), "application/json", json.dumps(block).encode()))


def measure(*arguments: object) -> str:
    started = time.perf_counter()
    command = [sys.executable, "-c", METER, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return f"{time.perf_counter() - started:8.1f} s{int(done.stdout) / 1e6:7,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--millions", type=int, nargs="+", default=[1, 4, 16], help="of links (default: 1 4 16)")
    chance, files = random.Random(1), 0
    sizes = sorted(parser.parse_args().millions)
    print(f"{'edges':>12}{'linksift':>20}{'pyarrow':>20}")
    with tempfile.TemporaryDirectory() as name:
        crawl, out, peers = Path(name, "crawl"), Path(name, "links"), Path(name, "peer.parquet")
        crawl.mkdir()
        command = ["-m", "linksift", "batch", crawl, "--out", out]
        for millions in sizes:
            while files * PAGES_IN_FILE * LINKS_IN_PAGE < millions * 1_000_000:
                write_wat(crawl / f"{files}.warc.wat.gz", chance)
                files += 1
            measure(*command)
            ours, theirs = measure(*command, "--graph", "--jobs", 2), measure("-c", PEER, out, peers)
            graph, other = map(pyarrow.parquet.read_table, (out / "_graph/hosts.parquet", peers))
            if graph.columns != other.columns:
                sys.exit("the graphs differ")
            print(f"{graph.num_rows:12,}{ours}{theirs}", flush=True)


if __name__ == "__main__":
    main()
