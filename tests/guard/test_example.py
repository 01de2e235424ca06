import os
import subprocess
import sys
from pathlib import Path


def test_the_example_goes_from_a_stopped_push_to_a_clean_one():
    script = Path(__file__).parents[2] / "examples/guard.py"
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([sys.executable, script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    stopped, scrubbed = done.stdout.split("$ blame-attrib scrub\n")
    assert stopped.count("This push is stopped") == 2
    assert "Signed-off-by: ghost" in scrubbed
    assert ("dev-3" in scrubbed, scrubbed.count(" +0000")) == (False, 2)
    assert "not detected" in done.stdout.splitlines()[-1]
