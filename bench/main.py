"""Measures usher beside its peers in one run, and prints each figure beside its target."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import command_line, cpu, definitions, devices, editor, growth, house_rules, pools, real_cluster, webhook
from bench.setting import Setting
from bench.table import Row, render
from tests.e2e.harness import ROOT

# With the programs that bench/run has to provide for each.
PARTS: dict[str, tuple[Callable[[Setting], Iterator[Row]], set[str]]] = {
    "cpu": (cpu.cpu, {"opa"}),
    "memory": (webhook.memory, set()),
    "check": (command_line.check, {"conftest"}),
    "keystroke": (editor.keystroke, set()),
    "latency": (webhook.latency, {"opa"}),
    "slow": (webhook.among_slow_reviews, set()),
    "api-server": (real_cluster.api_server, {"cluster"}),
    "audit": (real_cluster.audit, {"cluster"}),
    "threads": (webhook.threads, set()),
    "house": (house_rules.house_rules, set()),
    "devices": (devices.devices, set()),
    "growth": (growth.growth, set()),
    "pools": (pools.pools, set()),
    "crds": (definitions.definitions, set()),
    "million": (webhook.million, set()),
}


def other_webhook(text: str) -> tuple[str, int | None]:
    url, _, pid = text.partition(",")
    if not url.startswith("https://"):
        raise argparse.ArgumentTypeError(f"{url!r} does not start with https://")
    return url, int(pid) if pid else None


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=__doc__,
        epilog="Exit status: 0 all targets reached, 1 one missed, 2 could not measure. Example: bench/run cpu check",
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument(
        "--webhook",
        action="append",
        default=[],
        type=other_webhook,
        metavar="URL[,PID]",
        help="a further webhook of yours to put under load; with its process id, its CPU time is measured too",
    )
    parser.add_argument(
        "--manifests", type=Path, default=ROOT / "examples", metavar="FOLDER", help="to check (default: examples)"
    )
    parser.add_argument("--seconds", type=int, default=3, choices=range(1, 61), metavar="N", help="of each load (3)")
    parser.add_argument(
        "--rounds", type=int, default=3, choices=range(1, 16), metavar="N", help="of each measurement (3)"
    )
    parser.add_argument("--needs", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_intermixed_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"unknown part {unknown.pop()!r}: write one of {', '.join(PARTS)}")
    if not args.manifests.is_dir():
        parser.error(f"{args.manifests} is not a folder")
    args.parts = args.parts or list(PARTS)
    return args


def main() -> int:
    args = arguments()
    if args.needs:
        print(*sorted({need for part in args.parts for need in PARTS[part][1]}))
        return 0
    print(f"{os.cpu_count()} CPUs, load average {os.getloadavg()[0]:.1f} at the start\n")
    rows: list[Row] = []
    try:
        with tempfile.TemporaryDirectory(prefix="usher-bench-") as folder:
            setting = Setting(Path(folder), args.seconds, args.rounds, args.manifests.resolve(), args.webhook)
            for part in args.parts:
                print(f"==> measuring {part}", file=sys.stderr)
                for row in PARTS[part][0](setting):
                    rows.append(row)
    except (AssertionError, OSError) as error:
        print(f"bench/run: {error}", file=sys.stderr)
        return 2
    finally:
        print(render(rows))
    return int(any(row.missed for row in rows))


if __name__ == "__main__":
    sys.exit(main())
