"""The recipes' own commands, on checkouts that are made as the services make them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from repos import Repo, needs

RECIPES = Path(__file__).parents[3] / "examples/ci"
GITHUB, GITLAB = RECIPES / "github-audit.yml", RECIPES / "gitlab-audit.yml"
SARIF_SCHEMA = os.environ.get("SARIF_SCHEMA", "")


def check_schema(*arguments):
    subprocess.run([sys.executable, "-m", "check_jsonschema", *arguments], check=True)


def shell(script, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path} | {name: str(each) for name, each in variables.items()}
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def checkout(server, path, depth, ref, *more):
    """Detached at one ref, fetched into an empty repository."""
    repo = Repo.init(path)
    repo.git("remote", "add", "origin", server.path.as_uri())
    limit = [f"--depth={depth}"] * bool(int(depth))
    repo.git("fetch", "-q", "--no-tags", *limit, "origin", f"+{ref}:refs/remotes/request", *more)
    repo.git("checkout", "-q", "--detach", "refs/remotes/request")
    return path


def open_request(server, style):
    """Main moves on meanwhile, and the service merges the two."""
    ids = server.contribute("dev-2", style, 3)
    server.git("update-ref", "refs/request/head", "HEAD")
    server.git("switch", "-q", "main")
    server.contribute("dev-3", 3)
    server.git("switch", "-q", "--detach")
    server.git("merge", "-q", "--no-ff", "-m", "Merge", "change", author="dev-2")
    server.git("update-ref", "refs/request/merge", "HEAD")
    return ids


def on_github(server, folder, depth=None):
    steps = yaml.safe_load(GITHUB.read_text())["jobs"]["audit"]["steps"]
    depth = steps[0]["with"]["fetch-depth"] if depth is None else depth
    branches = ["+refs/heads/*:refs/remotes/origin/*"] * (depth == 0)
    clone = checkout(server, folder / "runner", depth, "refs/request/merge", *branches)
    script = next(step["run"] for step in steps if step.get("id") == "audit")
    return shell(script, clone, GITHUB_BASE_REF="main", RUNNER_TEMP=folder)


def on_gitlab(server, folder, ref, depth=None):
    job = yaml.safe_load(GITLAB.read_text())["audit"]
    clone = checkout(server, folder / "runner", depth or job["variables"]["GIT_DEPTH"], ref)
    given = f"CI_PROJECT_DIR={clone} CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main"
    exports = [f'export {name}="{value}"' for name, value in job["variables"].items()]
    return shell("\n".join([given, *exports, *job["script"]]), clone)


@needs("actionlint")
def test_the_workflow_passes_actionlint():
    subprocess.run([shutil.which("actionlint"), GITHUB], check=True)


def test_the_job_fits_gitlabs_schema():
    check_schema("--builtin-schema", "vendor.gitlab-ci", GITLAB)


@pytest.mark.parametrize(("style", "status"), [(2, 0), (77, 1)])
def test_github(project, tmp_path, style, status):
    open_request(project, style)
    done = on_github(project, tmp_path)
    assert done.returncode == status and done.stdout.startswith("Compared 3 commits"), done.stderr
    results = json.loads((tmp_path / "audit.sarif").read_text())["runs"][0]["results"]
    assert sum(each["ruleId"] == "unusual-author" for each in results) == status
    assert (tmp_path / "audit.html").is_file()


@pytest.mark.parametrize("ref", ["refs/request/head", "refs/request/merge"])
def test_gitlab(project, tmp_path, ref):
    open_request(project, 77)
    done = on_gitlab(project, tmp_path, ref)
    assert done.returncode == 1 and done.stdout.startswith("Compared 3 commits"), done.stderr
    cached = yaml.safe_load(GITLAB.read_text())["audit"]["cache"]["paths"][0]
    assert any((tmp_path / "runner" / cached).iterdir())


def test_a_merge_request_cannot_bring_its_own_cache(project, tmp_path):
    project.commit("dev-2", {".audit-cache/blame-attrib/planted": "x"})
    open_request(project, 2)
    assert on_gitlab(project, tmp_path, "refs/request/head").returncode == 2


def test_a_shallow_checkout_is_an_error_that_names_the_setting(project, tmp_path):
    open_request(project, 2)
    github = on_github(project, tmp_path / "github", depth=1)
    gitlab = on_gitlab(project, tmp_path / "gitlab", "refs/request/head", depth=20)
    assert github.returncode == 2 and "fetch-depth: 0" in github.stderr
    assert gitlab.returncode == 2 and "GIT_DEPTH" in gitlab.stderr


def test_a_clone_without_blobs_is_an_error(project, tmp_path, cli):
    project.contribute("dev-2", 77)
    project.git("config", "uploadpack.allowFilter", "true")
    thin = Repo.clone(project.path.as_uri(), tmp_path / "thin", "--filter=blob:none", "--bare")
    done = cli("audit", "HEAD", "--repo", thin.path)
    assert done.status == 2 and "--filter" in done.err


@pytest.mark.skipif(not SARIF_SCHEMA, reason="SARIF_SCHEMA is not set; see .ci/run")
def test_sarif_fits_the_published_schema(project, cli, tmp_path):
    project.contribute("dev-2", 77, 3)
    project.commit("dev-1", {"src/[a] é #1.c": "int x;\n"}, "x")
    project.commit("newcomer", {}, "[link](https://example.invalid)")
    log = tmp_path / "audit.sarif"
    for _ in range(2):  # the second replaces the first
        assert cli("audit", "origin/main..HEAD", "--sarif", log).status == 1
    # One of its patterns is no regular expression in the strict, Unicode syntax.
    check_schema("--schemafile", SARIF_SCHEMA, "--regex-variant", "nonunicode", log)
    results = json.loads(log.read_text())["runs"][0]["results"]
    assert {each["ruleId"] for each in results} == {
        "unusual-author",
        "unusual-change",
        "not-judged",
    }
    places = [each["locations"][0]["physicalLocation"]["artifactLocation"] for each in results]
    assert {"uri": "src/%5Ba%5D%20%C3%A9%20%231.c"} in places
