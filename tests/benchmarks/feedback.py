#!/usr/bin/env python3
"""Measures how long a learner with no GPU waits, beside each peer, and prints a Markdown table.

The targets are for two cores: on a larger machine, start it with `taskset -c 0,1`. It needs
jupyter_client, and Playwright and Chromium for `browser`. A missed target is reported, and only
work that goes wrong makes it exit with 1.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

import browser
import cells
import simulator
from measuring import CHECKOUT, Failure, Row, Settings

PARTS = {
    "rust": cells.rust,
    "cuda": cells.cuda,
    "check": simulator.check,
    "program": simulator.whole_program,
    "oclgrind": simulator.oclgrind,
    "fast": simulator.fast,
    "scaling": simulator.scaling,
    "browser": browser.site,
}


def find(program: str | None) -> str | None:
    found = shutil.which(program) if program else None
    return os.path.abspath(found) if found else None


def read_arguments(scratch: Path) -> tuple[list[str], Settings]:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    add("--warpbook", metavar="PATH", default=str(CHECKOUT / "target/release/warpbook"))
    add("--stock", metavar="PATH", help="evcxr_jupyter, the peer for Rust cells")
    add("--runs", type=int, default=3, help="timed runs of each warpbook command (default: 3)")
    add("--oclgrind-size", type=int, default=256, metavar="N", help="matrix size (default: 256)")
    given = parser.parse_args()
    warpbook = find(given.warpbook)
    if unknown := [part for part in given.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}. There are: {', '.join(PARTS)}")
    if warpbook is None:
        parser.error(f"{given.warpbook} is not a program: run `cargo build --release`")
    if given.runs < 1:
        parser.error("--runs must be at least 1")
    if given.oclgrind_size < 1 or given.oclgrind_size % simulator.TILE:
        parser.error(f"--oclgrind-size must be a positive multiple of {simulator.TILE}")
    settings = Settings(warpbook, find(given.stock), given.runs, given.oclgrind_size, scratch)
    return given.parts or list(PARTS), settings


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{len(os.sched_getaffinity(0))} cores of {next(names, os.uname().machine)}"


def main() -> int:
    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        parts, settings = read_arguments(Path(scratch))
        os.environ.update(WARPBOOK_DEVICE="sim", WARPBOOK_WORKSPACE=f"{scratch}/workspace")
        print(f"Measured on {machine()}.\n")
        print("| Work | warpbook | Peer | Target | Met |\n|---|---|---|---|---|", flush=True)
        for part in parts:
            try:
                for row in PARTS[part](settings):
                    print(row, flush=True)
            # jupyter_client raises the last two when a kernel dies or hangs.
            except (Failure, RuntimeError, TimeoutError) as why:
                print(Row(f"`{part}`", "failed"), flush=True)
                print(f"error: {why}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
