"""The build backend that pip calls in a checkout or a source archive. It needs Go, and tools/dist does the work."""

from __future__ import annotations

import os
import subprocess


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """Build the wheel for this system, and return its file's name."""
    command = ["go", "run", "./tools/dist", "-wheel", "-o", wheel_directory, "this"]
    try:
        return os.path.basename(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip())
    except FileNotFoundError:
        raise SystemExit(
            "Building kaiseki needs Go 1.26 or later on PATH. A wheel from `make wheel` installs without it."
        ) from None
