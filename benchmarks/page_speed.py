"""Times a report's page: making it, and opening it in Chromium.

python benchmarks/page_speed.py REPO [ACCOUNT_GLOB...]
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from gitblame_attrib import api


def timed(label: str, job):
    start = time.process_time()
    result = job()
    print(f"{label}: {time.process_time() - start:.1f} s of CPU")
    return result


def seconds_to_open(path: Path) -> float:
    """The CPU time of the page's main thread, up to its first layout."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.goto(path.as_uri())
        page.evaluate("document.body.offsetHeight")
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")


def main(repo: str, *accounts: str) -> None:
    api.report(repo, accounts)  # fills the cache, for both of the next runs alike
    timed("report", lambda: api.report(repo, accounts))
    result = timed("report with details", lambda: api.report(repo, accounts, details=True))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.html"
        timed("writing the page", lambda: api.write_html(result, path))
        print(f"{len(result.accounts):,} accounts, {path.stat().st_size / 1e6:.1f} MB")
        print(f"opening it: {seconds_to_open(path):.1f} s of CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])
