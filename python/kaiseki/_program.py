"""Where the kaiseki program is, and the environment that it runs in."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from ._errors import KaisekiError


def find_program() -> str:
    """Return the program inside this package. A copy of the package that has none uses KAISEKI_PROGRAM, or else PATH."""
    program = shutil.which("kaiseki", path=Path(__file__).with_name("bin")) or os.environ.get("KAISEKI_PROGRAM")
    program = program or shutil.which("kaiseki")
    if not program:
        raise KaisekiError("this package has no kaiseki program; install a wheel, or set KAISEKI_PROGRAM to its path")
    return program


def environment() -> dict[str, str]:
    """Put this Python's folder on PATH, so that plugins written in Python are found and run as if its environment were active."""
    folders = [os.path.dirname(sys.executable), os.environ.get("PATH")]
    return {**os.environ, "PATH": os.pathsep.join(folder for folder in folders if folder)}
