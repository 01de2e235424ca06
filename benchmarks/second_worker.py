"""Times `train --jobs 1` with one Dask worker on loopback, and with two. Nothing is cached."""

import argparse
import filecmp
import tempfile
from pathlib import Path

from distributed import LocalCluster
from measured import COMMAND, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path, nargs="+")
    repos, seconds = parser.parse_args().repos, []
    with tempfile.TemporaryDirectory() as scratch:
        models = Path(scratch, "one.model"), Path(scratch, "two.model")
        for workers, model in enumerate(models, 1):
            with LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                worker_dashboard_address="127.0.0.1:0",
            ) as cluster:
                flags = "--jobs", 1, "--no-cache", "--scheduler", cluster.scheduler_address
                cost = timed(*COMMAND, "train", *repos, "-o", model, *flags)[1]
            print(f"{workers} worker(s); processor time and memory are the client's: {cost}")
            seconds.append(cost["seconds"])
        same = filecmp.cmp(*models, shallow=False)
    print(f"{seconds[0] / seconds[1]:.2f} times as fast; the same model: {same}")


if __name__ == "__main__":
    main()
