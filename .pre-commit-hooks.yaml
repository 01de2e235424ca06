- id: blame-attrib
  name: blame-attrib (staged change)
  description: Stops a commit that names you, and warns when its style is like your public work.
  entry: blame-attrib hook run pre-commit
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0

- id: blame-attrib-message
  name: blame-attrib (commit message)
  description: The same for the staged change together with its message.
  entry: blame-attrib hook run commit-msg --
  language: python
  stages: [commit-msg]
  pass_filenames: true  # at this stage, the one file that holds the message
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0

- id: blame-attrib-push
  name: blame-attrib (push)
  description: Stops a push that names you, or whose style can be linked to your public work.
  entry: blame-attrib hook run pre-push
  language: python
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
