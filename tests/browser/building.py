"""The real binary, and the course's files."""

import os
import subprocess
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]


def warpbook(*arguments, **environment):
    command = [os.environ["WARPBOOK_BIN"], *map(str, arguments)]
    return subprocess.run(
        command, env={**os.environ, **environment}, capture_output=True, text=True
    )


def exercise_file(exercise, name):
    """As an editor holds it."""
    return (REPO / "exercises" / exercise / name).read_text().rstrip()
