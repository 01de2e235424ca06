import shutil
from dataclasses import replace

import pytest
import synthetic

from gitblame_attrib import api

HOSTILE = (
    "</pre></td></script></svg><script>window.ran=1</script><img src=x onerror=window.ran=1>"
    "\"'&lt; {{7*7}} $\\frac{$ 漢字 \u202e\x1b[31m"
)
# git keeps no angle bracket in a name or an address.
HOSTILE_NAME = "\"onfocus=window.ran=1 '&lt;b&gt;$^^$漢\u202e{{7*7}}"


@pytest.fixture(scope="session")
def hostile_report(tmp_path_factory):
    """Every name, address, path, message and file holds markup."""

    def spoil(change):
        files = {f"<img src=x>{path}": f"// {HOSTILE}\n{t}" for path, t in change.files.items()}
        return replace(
            change,
            name=f"{change.name}{HOSTILE_NAME}x",
            address=f"{change.name}{HOSTILE_NAME.replace(' ', '')}@{synthetic.DOMAIN}",
            message=f"{HOSTILE} {change.time}\n\n{change.message}",
            files={
                path: text.replace("\n", f" {change.time}\n", 1) for path, text in files.items()
            },
        )

    history = [*synthetic.team(8, 14), *synthetic.changes("ghost", 3, 6)]
    history += synthetic.changes("twin", 1, 14)
    folder = tmp_path_factory.mktemp("hostile") / "<img src=x>"
    return api.report(
        synthetic.write_repository(folder, map(spoil, history)), "ghost*", details=True
    )


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's page. It must raise no error and ask for no other file."""
    faults, contexts = [], []

    def open_page(result, **settings):
        path = tmp_path / "page.html"
        api.write_html(result, path)
        contexts.append(browser.new_context(offline=True, **settings))
        page = contexts[-1].new_page()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: asked.url == path.as_uri() or faults.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
