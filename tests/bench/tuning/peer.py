"""Kernel Tuner's side of bench_tuning.

Usage: peer.py sweep FILE.cl N NAME=A,B...    tunes convolve.cl on the device that KERNELSCOPE_DEVICE names
       peer.py replay TIMES.csv STRATEGY TRIES SEEDS    prints the best time that each seed finds
"""

import csv
import json
import os
import random
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from kernel_tuner import tune_kernel


def sweep(source: str, size: str, *axes: str) -> None:
    import pyopencl as cl

    platform, device = next(
        (p, d)
        for p, each in enumerate(cl.get_platforms())
        for d, found in enumerate(each.get_devices())
        if found.name.strip() == os.environ["KERNELSCOPE_DEVICE"]
    )
    n = int(size)
    y, x = np.mgrid[: n + 6, : n + 6].astype(np.float32)
    arguments = [np.zeros((n, n), np.float32), x + 2 * y, np.ones(49, np.float32), np.int32(n)]
    params = {axis.split("=")[0]: [int(value) for value in axis.split("=")[1].split(",")] for axis in axes}
    results, _ = tune_kernel(
        "convolve",
        Path(source).read_text(),
        (n, n),
        arguments,
        params,
        block_size_names=["group_x", "group_y"],
        grid_div_x=["group_x", "TILE_X"],
        grid_div_y=["group_y", "TILE_Y"],
        answer=[49 * (x + 2 * y + 9)[:n, :n], None, None, None],
        lang="OpenCL",
        platform=platform,
        device=device,
        quiet=True,
    )
    print(sum(isinstance(result["time"], float) for result in results))


def replay(table: str, strategy: str, tries: str, seeds: str) -> None:
    header, *rows = csv.reader(Path(table).read_text().splitlines())
    names = header[:-1]
    job = json.loads(Path(table).with_suffix(".job.json").read_text())
    times = {tuple(int(cell) for cell in row[:-1]): float(row[-1] or "inf") for row in rows}
    params = {name: sorted({key[i] for key in times}) for i, name in enumerate(names)}
    cache = {
        ",".join(map(str, key)): dict(zip(names, key))
        | {"time": 1000 * time if np.isfinite(time) else "RuntimeFailedConfig"}
        | {"compile_time": 0, "verification_time": 0, "benchmark_time": 0, "strategy_time": 0, "framework_time": 0}
        for key, time in times.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "cache.json"
        head = {"device_name": "recorded", "kernel_name": "k", "problem_size": 1, "objective": "time"}
        file.write_text(json.dumps(head | {"tune_params_keys": names, "tune_params": params, "cache": cache}, indent=0))
        for seed in range(int(seeds)):
            random.seed(seed)
            np.random.seed(seed)
            results, _ = tune_kernel(
                "k",
                "kernel void k() {}",
                1,
                [],
                params,
                restrictions=[part.strip() for rule in job["constraints"] for part in rule.split("&&")],
                strategy=strategy,
                strategy_options={"max_fevals": int(tries)},
                cache=str(file),
                simulation_mode=True,
                lang="OpenCL",
                quiet=True,
            )
            tried = list(dict.fromkeys(tuple(result[name] for name in names) for result in results))
            print(min(times[key] for key in [key for key in tried if key in times][: int(tries)]))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    {"sweep": sweep, "replay": replay}[sys.argv[1]](*sys.argv[2:])
