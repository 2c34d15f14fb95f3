"""The time and memory that a command takes."""

import os
import subprocess
import time
from typing import NamedTuple


class Usage(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def usage(*command: object) -> Usage:
    words = [str(word) for word in command]
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        raise RuntimeError(f"failed: {' '.join(words)}")
    return Usage(wall, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def least_usage(*command: object, runs: int = 3) -> Usage:
    """The least of each figure over several runs."""
    return Usage(*map(min, zip(*(usage(*command) for _ in range(runs)))))
