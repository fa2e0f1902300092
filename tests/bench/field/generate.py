#!/usr/bin/env python3
"""Writes sparse linear systems like those of real simulation codes, each into a subfolder named
FAMILY-UNKNOWNS-SEED. Needs numpy and scipy."""

import argparse
import os
import re
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

import numpy as np

from families import FAMILIES
from files import write

LEAST_UNKNOWNS, MOST_UNKNOWNS = 1e3, 2e7  # Beyond these the meshes or 32-bit indices fail.
MOST_SEED = 99  # FIELD_MOST_SEED in field.h


class Order(NamedTuple):
    family: str
    unknowns: int
    seed: int

    def __str__(self) -> str:
        return f"{self.family}-{self.unknowns}-{self.seed}"


def usual_sizes() -> dict[str, float]:
    """The benchmark's families, and the sizes for which its bars hold."""
    table = Path(__file__).with_name("cases.inc").read_text()
    return {family: float(size) for family, size in re.findall(r'^{"(\w+)", *(\w+),', table, re.M)}


def describe(family: str) -> str:
    text = " ".join(str(FAMILIES[family].__doc__).split())
    return textwrap.fill(text, 80, initial_indent=f"  {family:11}", subsequent_indent=13 * " ")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(["families:", *map(describe, FAMILIES)]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add, add_size = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("families", nargs="*", metavar="FAMILY", help="by default, all that the benchmark has")
    add_size(
        "--scales",
        nargs="+",
        type=float,
        default=[1],
        help="times the benchmark's size; 1 by default",
    )
    add_size("--unknowns", nargs="+", type=float, help="roughly how many, as 2e6")
    add(
        "--seeds",
        nargs="+",
        type=int,
        default=[1],
        help="1 by default; sizes after the first get only the first seed",
    )
    add(
        "--jobs",
        type=int,
        default=os.cpu_count() or 1,
        help="systems at a time; by default, one to a core",
    )
    add("--mtx", action="store_true", help="write Matrix Market files in place of raw arrays")
    return parser


def list_orders(arguments: argparse.Namespace) -> list[Order]:
    """The systems that are asked for, largest first. Raises ValueError if one cannot be made."""
    if not all(1 <= seed <= MOST_SEED for seed in arguments.seeds):
        raise ValueError(f"a seed must be from 1 to {MOST_SEED}")
    usual, orders = usual_sizes(), set()
    for family in arguments.families or usual:
        if family not in FAMILIES:
            raise ValueError(f"'{family}' is no family; try --help")
        if family not in usual and not arguments.unknowns:
            raise ValueError(f"{family} is not in the benchmark, so it needs --unknowns")
        sizes = arguments.unknowns or [scale * usual[family] for scale in arguments.scales]
        if not all(LEAST_UNKNOWNS <= size <= MOST_UNKNOWNS for size in sizes):
            raise ValueError(
                f"{family} must have {LEAST_UNKNOWNS:,.0f} to {MOST_UNKNOWNS:,.0f} unknowns"
            )
        orders |= {Order(family, round(sizes[0]), seed) for seed in arguments.seeds}
        orders |= {Order(family, round(size), arguments.seeds[0]) for size in sizes}
    return sorted(orders, key=lambda order: (-order.unknowns, order))


def generate(order: Order, folder: Path, matrix_market: bool) -> str:
    system = FAMILIES[order.family](order.unknowns, np.random.default_rng(order.seed))
    system.matrix.sum_duplicates()
    write(system, folder / str(order), matrix_market)
    return f"{len(system.rhs)} rows, {system.matrix.nnz} entries"


def main() -> int:
    parser = make_parser()
    arguments = parser.parse_args()
    try:
        orders = list_orders(arguments)
    except ValueError as error:
        parser.error(str(error))
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    status = 0
    with ProcessPoolExecutor(min(arguments.jobs, len(orders))) as pool:
        jobs = {
            pool.submit(generate, order, arguments.folder, arguments.mtx): order for order in orders
        }
        for job in as_completed(jobs):
            if job.exception():
                print(f"{jobs[job]}: {job.exception()!r}", file=sys.stderr)
                status = 1
            else:
                print(f"{jobs[job]}: {job.result()}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
