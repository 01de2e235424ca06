# Add to .gitlab-ci.yml, and set the CI/CD variable BLAME_ATTRIB to what `pip install` takes for
# this tool: a git URL with a commit, or the URL of a wheel.
audit:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # the authors' earlier work
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.audit-cache
    TARGET: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME
  cache:
    key: blame-attrib
    paths: [.audit-cache/blame-attrib]
    when: always
  before_script:
    # -I keeps Python from importing the merge request's files.
    - python -I -m pip install "$BLAME_ATTRIB"
  script:
    # The cache lies in the checkout, where a merge request could bring its own.
    - if git ls-files -- .audit-cache audit.html | grep .; then exit 2; fi
    # A merge request's pipeline does not fetch the target branch.
    - git fetch origin "+refs/heads/$TARGET:refs/remotes/origin/$TARGET"
    - blame-attrib audit "origin/$TARGET..HEAD" --html audit.html
  artifacts:
    when: always
    paths: [audit.html]
