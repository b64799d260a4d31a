#!/usr/bin/env python3
"""Runs the programs here on a real card, with its nvcc, and prints what they did as JSON.

tests/programs/record.py > tests/programs/card.json
"""

import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def header(program, key):
    start = f"// {key}: "
    return next(
        (
            line.removeprefix(start)
            for line in program.read_text().splitlines()
            if line.startswith(start)
        ),
        "",
    )


def build(program, folder):
    flags = header(program, "flags").split()
    subprocess.run(
        ["nvcc", "-w", "-arch=native", program, *flags, "-o", folder / program.stem], check=True
    )


def run(program, folder):
    stdin = header(program, "stdin").replace("\\n", "\n") + "\n"
    command = [folder / program.stem, *header(program, "args").split()]
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=True, cwd=folder, timeout=60, check=False
    )
    return {"exit": done.returncode, "stdout": done.stdout}


def is_compared(program):
    return header(program, "expect") == "clean" or header(program, "stdout")


def main():
    programs = sorted(filter(is_compared, Path(__file__).resolve().parent.glob("*.cu")))
    card = subprocess.check_output(
        ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"], text=True
    )
    compiler = subprocess.check_output(["nvcc", "--version"], text=True).splitlines()[-2]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        list(pool.map(lambda program: build(program, Path(scratch)), programs))
        runs = pool.map(lambda program: run(program, Path(scratch)), programs)
        by_name = {program.name: done for program, done in zip(programs, runs, strict=True)}
    print(json.dumps({"card": card.strip(), "compiler": compiler, "programs": by_name}, indent=1))


main()
