"""What calling from Python costs. It needs the package installed, and takes a binary's path."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import ladders


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main(binary: str) -> None:
    def command() -> None:
        subprocess.run([binary, "simulate", "--format", "csv"], capture_output=True, check=True)

    def call() -> object:
        return ladders.simulate().summary

    call()
    ratio = statistics.median(seconds(call) / seconds(command) for _ in range(41))
    print(f"ten million games: {ratio:.2f} times the time of {binary} (target: 1.1)")
    for name, work in [
        ("solve", lambda: ladders.solve("classic")),
        ("solve and its summary", lambda: ladders.solve("classic").summary),
    ]:
        median = statistics.median(seconds(work) for _ in range(201))
        print(f"{name}: {median * 1000:.2f} ms (target: 5)")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "ladders")
