# Both hooks check the whole catalog on every commit. pre-commit passes no deleted
# file to a hook, and a change to one skill can break a link in another.
# It leaves untracked files in place, which `--staged` does not count.
- id: skillkit
  name: skillkit validate
  description: Check that agent skills are valid, load in their hosts and agree with themselves
  entry: skillkit validate --staged
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: skillkit-fix
  name: skillkit validate --fix
  description: Apply the safe fixes to agent skills, then check them
  entry: skillkit validate --fix
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
