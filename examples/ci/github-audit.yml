# Copy to .github/workflows/audit.yml, and set the repository variable BLAME_ATTRIB to what
# `pip install` takes for this tool: a git URL with a commit, or the URL of a wheel.
name: audit
on:
  pull_request:
  push:
    branches: [main] # fills the cache that pull requests start from

permissions:
  contents: read
  security-events: write # for the SARIF log

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the authors' earlier work
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        # -I keeps Python from importing the pull request's files.
        run: python -I -m pip install "$PACKAGE"
        env:
          PACKAGE: ${{ vars.BLAME_ATTRIB }}
      - uses: actions/cache@v4
        with:
          path: ~/.cache/blame-attrib
          key: blame-attrib-${{ github.sha }}
          restore-keys: blame-attrib-
      - name: Fill the cache
        if: github.event_name == 'push'
        run: blame-attrib report > /dev/null
      - name: Audit
        id: audit
        if: github.event_name == 'pull_request'
        run: >-
          blame-attrib audit "origin/$GITHUB_BASE_REF..HEAD"
          --sarif "$RUNNER_TEMP/audit.sarif" --html "$RUNNER_TEMP/audit.html"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.audit.outcome != 'skipped' }}
        with:
          name: audit
          path: ${{ runner.temp }}/audit.html
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.audit.outcome != 'skipped' }}
        continue-on-error: true # a private repository may lack code scanning
        with:
          sarif_file: ${{ runner.temp }}/audit.sarif
