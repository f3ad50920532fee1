name: skillkit
description: Check a catalog of agent skills, and show each finding as an annotation

inputs:
  paths:
    description: Catalogs or skills to check, one a line
    default: .
  profile:
    description: "`catalog` or `standard`; empty leaves the choice to skillkit.toml"
    default: ""
  strict:
    description: "`true` to fail on warnings too"
    default: "false"
  baseline:
    description: A baseline file, whose findings are not reported
    default: ""
  since:
    description: "A Git revision, such as a pull request's base; only findings that are new since are reported. Needs `fetch-depth: 0`."
    default: ""
  sarif-file:
    description: Where to write a SARIF report as well
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        hash=$(bash "$GITHUB_ACTION_PATH/packaging/source-key.sh")
        echo "hash=$hash" >>"$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/skillkit
        key: skillkit-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Get skillkit
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
        REVISION: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/packaging/get-binary.sh" "$REPOSITORY" "$REVISION" "$RUNNER_TEMP/skillkit"

    # Saved now, because a job that fails on a finding saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/skillkit
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Validate skills
      shell: bash
      env:
        SKILL_PATHS: ${{ inputs.paths }}
        PROFILE: ${{ inputs.profile }}
        STRICT: ${{ inputs.strict }}
        BASELINE: ${{ inputs.baseline }}
        SINCE: ${{ inputs.since }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        skillkit=$RUNNER_TEMP/skillkit/bin/skillkit
        echo "$RUNNER_TEMP/skillkit/bin" >>"$GITHUB_PATH"
        arguments=()
        [[ -z $PROFILE ]] || arguments+=("--profile=$PROFILE")
        [[ -z $BASELINE ]] || arguments+=("--baseline=$BASELINE")
        [[ -z $SINCE ]] || arguments+=("--since=$SINCE")
        [[ $STRICT != [Tt]rue ]] || arguments+=(--strict)
        arguments+=(--)
        while IFS= read -r path; do
          [[ -z $path ]] || arguments+=("$path")
        done <<<"$SKILL_PATHS"
        if [[ -n $SARIF_FILE ]]; then
          "$skillkit" validate --format sarif "${arguments[@]}" >"$SARIF_FILE" || (($? == 1)) || exit 2
        fi
        "$skillkit" validate --format github "${arguments[@]}"
