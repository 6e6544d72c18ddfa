name: pktgen
description: Checks packet schemas, reports what a change does to the wire, and finds stale generated files.

inputs:
  schemas:
    description: The schema files, one on a line, from the root of the repository.
    required: true
  against:
    description: The branch, tag or commit to compare with. If it is empty, nothing is compared.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: The mildest break that fails the job, wire or api.
    default: wire
  config:
    description: The pktgen.yaml whose outputs must be fresh. If it is empty, none are checked.
    default: pktgen.yaml

# Inputs reach the scripts only through the environment, so none can become code.
runs:
  using: composite
  steps:
    - name: Build pktgen
      shell: bash
      env:
        GOWORK: "off"
      run: |
        mkdir -p "$RUNNER_TEMP/pktgen"
        go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/pktgen/" ./cmd/pktgen
        echo "$RUNNER_TEMP/pktgen" >> "$GITHUB_PATH"

    - name: Check the schemas
      id: check
      shell: bash
      env:
        SCHEMAS: ${{ inputs.schemas }}
      run: |
        files=()
        while read -r file; do
          if [ -n "$file" ]; then files+=("$file"); fi
        done <<< "$SCHEMAS"
        if [ "${#files[@]}" -eq 0 ]; then
          echo "::error::The input schemas names no file."
          exit 2
        fi
        pktgen check --format github -- "${files[@]}"

    - name: Compare the schemas
      if: ${{ inputs.against != '' }}
      shell: bash
      env:
        SCHEMAS: ${{ inputs.schemas }}
        AGAINST: ${{ inputs.against }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        status=0
        while read -r file; do
          if [ -z "$file" ]; then continue; fi
          flags=(--against="$AGAINST" --fail-on="$FAIL_ON")
          pktgen diff "${flags[@]}" --format github -- "$file" || status=$?
          pktgen diff "${flags[@]}" --format markdown -- "$file" >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || status=$?
        done <<< "$SCHEMAS"
        exit "$status"

    - name: Look for stale output
      if: ${{ !cancelled() && steps.check.outcome == 'success' && inputs.config != '' }}
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
      run: pktgen generate --check --config="$CONFIG"
