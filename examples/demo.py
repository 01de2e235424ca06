"""What `make demo` runs: the report on a synthetic repository."""

import subprocess
import tempfile
from pathlib import Path

from synthetic import write_demo

with tempfile.TemporaryDirectory() as folder:
    write_demo(Path(folder, "synthetic"))
    print(
        "This repository is SYNTHETIC: generated code by numbered authors with fixed habits.\n"
        "`ghost` has the habits of dev-3. Real repositories are much harder;\n"
        "try one with `make demo REPO=path`.\n",
        flush=True,
    )
    subprocess.run(["blame-attrib", "synthetic"], cwd=folder, check=True)
