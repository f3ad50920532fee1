# Steps for Azure Pipelines that check a catalog of agent skills. See docs/ci.md.
parameters:
  # A release's tag, whose binary is fetched, or any other revision, which is built.
  - name: version
    type: string
    default: v0.3.0
  - name: repository
    type: string
    default: https://github.com/OWNER/skillkit
  # Catalogs or skills to check, one a line.
  - name: paths
    type: string
    default: .
  # `catalog` or `standard`; empty leaves the choice to skillkit.toml.
  - name: profile
    type: string
    default: ""
  - name: strict
    type: boolean
    default: "false"
  - name: baseline
    type: string
    default: ""
  # A Git revision, such as a pull request's base; only findings that are new since are reported. Needs `fetchDepth: 0`.
  - name: since
    type: string
    default: ""

steps:
  - bash: |
      set -e
      source=$AGENT_TEMPDIRECTORY/skillkit-source
      git init --quiet "$source"
      git -C "$source" fetch --quiet --depth 1 -- "$REPOSITORY" "$REVISION"
      git -C "$source" checkout --quiet FETCH_HEAD
      bash "$source/packaging/source-key.sh" >"$AGENT_TEMPDIRECTORY/skillkit-source.key"
    displayName: Fetch skillkit's source
    env:
      REPOSITORY: ${{ parameters.repository }}
      REVISION: ${{ parameters.version }}

  - task: Cache@2
    displayName: Restore skillkit
    inputs:
      key: 'skillkit | "$(Agent.OS)" | "$(Agent.OSArchitecture)" | $(Agent.TempDirectory)/skillkit-source.key'
      path: $(Agent.TempDirectory)/skillkit
      cacheHitVar: SKILLKIT_RESTORED

  - bash: bash "$AGENT_TEMPDIRECTORY/skillkit-source/packaging/get-binary.sh" "$REPOSITORY" "$REVISION" "$AGENT_TEMPDIRECTORY/skillkit"
    displayName: Get skillkit
    condition: and(succeeded(), ne(variables.SKILLKIT_RESTORED, 'true'))
    env:
      REPOSITORY: ${{ parameters.repository }}
      REVISION: ${{ parameters.version }}

  - bash: |
      set -e
      skillkit=$AGENT_TEMPDIRECTORY/skillkit/bin/skillkit
      arguments=()
      [[ -z $PROFILE ]] || arguments+=("--profile=$PROFILE")
      [[ -z $BASELINE ]] || arguments+=("--baseline=$BASELINE")
      [[ -z $SINCE ]] || arguments+=("--since=$SINCE")
      [[ $STRICT != [Tt]rue ]] || arguments+=(--strict)
      arguments+=(--)
      while IFS= read -r path; do
        [[ -z $path ]] || arguments+=("$path")
      done <<<"$SKILL_PATHS"
      "$skillkit" validate --format junit "${arguments[@]}" >"$AGENT_TEMPDIRECTORY/skillkit-junit.xml" || (($? == 1)) || exit 2
      "$skillkit" validate --format azure "${arguments[@]}"
    displayName: Validate skills
    env:
      SKILL_PATHS: ${{ parameters.paths }}
      PROFILE: ${{ parameters.profile }}
      STRICT: ${{ parameters.strict }}
      BASELINE: ${{ parameters.baseline }}
      SINCE: ${{ parameters.since }}

  # A task shows ten errors and ten warnings at most; the Tests tab shows every error.
  - task: PublishTestResults@2
    displayName: Publish findings
    condition: succeededOrFailed()
    inputs:
      testResultsFormat: JUnit
      testResultsFiles: skillkit-junit.xml
      searchFolder: $(Agent.TempDirectory)
      testRunTitle: skillkit
