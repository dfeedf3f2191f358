"""Runs the checks on the instruction set that TENON_CPU_ISA names.

Prints one line of JSON for each op, with the first failure of each dtype.
"""

import argparse
import json
import zlib
from functools import partial

import numpy as np
import tenon
from dtypes import BFLOAT16

from . import elementwise, linear
from .checks import AGAINST_PYTORCH, CHECKS

THREADS = (1, 3)


def first_failure(name, check, dtype, options):
    """Small cases take turns at the thread counts. The last case is large, and has several."""
    count = 1 if name == "cast" else options.cases * (1 if name in elementwise.OPS else 2)
    for case in range(count + 1):
        seed = [options.seed, zlib.crc32(f"{name} {dtype}".encode()), case]
        threads = THREADS[case % 2 or case == count]
        try:
            with tenon.use(threads=threads):
                check(np.random.default_rng(seed), dtype, case == count)
        except Exception as error:
            return f"{dtype}, case {case}, {threads} threads: {error!r}"
    return None


def main():
    parser = argparse.ArgumentParser(prog="python -m properties", description=__doc__)
    parser.add_argument("ops", nargs="*", help="default: all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=6, help="small cases for each op and dtype")
    parser.add_argument("--pytorch", action="store_true", help="against PyTorch")
    options = parser.parse_args()
    checks = CHECKS
    if options.pytorch:
        from . import pytorch, transformer_pytorch

        checks = {name: (partial(pytorch.check, name), [BFLOAT16]) for name in AGAINST_PYTORCH}
        checks |= transformer_pytorch.CHECKS | linear.AGAINST_PYTORCH
    np.seterr(all="ignore")
    for name in options.ops or checks:
        check, dtypes = checks[name]
        failures = [first_failure(name, check, dtype, options) for dtype in dtypes]
        print(json.dumps({"op": name, "failures": list(filter(None, failures))}), flush=True)


main()
