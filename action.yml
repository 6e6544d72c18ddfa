name: pktgen
description: Checks packet schemas, reports what a change does to the wire, and finds stale generated files.

inputs:
  schemas:
    description: The schema files, one on a line, from the root of the repository. By default, those that the config names.
    default: ""
  against:
    description: The branch, tag or commit to compare with. For the pull request's base, that is the commit which GitHub merged it onto. If it is empty, nothing is compared.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: The mildest break that fails the job, wire or api.
    default: wire
  allow:
    description: The findings to waive, each as RULE:NAME, with spaces, commas or lines between them.
    default: ""
  config:
    description: The pktgen.yaml that names the schemas, and whose outputs must be fresh. If it is empty, no output is checked.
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
        CONFIG: ${{ inputs.config }}
      run: |
        files=()
        while read -r file; do
          if [ -n "$file" ]; then files+=("$file"); fi
        done <<< "$SCHEMAS"
        if [ "${#files[@]}" -gt 0 ]; then
          args=(-- "${files[@]}")
        elif [ -z "$SCHEMAS" ] && [ -n "$CONFIG" ]; then
          args=(--config="$CONFIG")
        else
          echo "::error::The input schemas names no file. Leave it out to take those of the input config."
          exit 2
        fi
        status=0
        pktgen check --format github "${args[@]}" || status=$?
        if [ "$status" -ne 0 ]; then
          # GitHub shows only ten annotations of a level. Indented, the errors are a code block that their text cannot end.
          {
            printf '## `pktgen check` failed\n\n'
            pktgen check "${args[@]}" 2>&1 > /dev/null | sed 's/^/    /' | head -c 500000 || true
            echo
          } >> "$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"

    - name: Compare the schemas
      if: ${{ inputs.against != '' }}
      shell: bash
      env:
        SCHEMAS: ${{ inputs.schemas }}
        AGAINST: ${{ inputs.against }}
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        FAIL_ON: ${{ inputs.fail-on }}
        ALLOW: ${{ inputs.allow }}
        CONFIG: ${{ inputs.config }}
      run: |
        # The checkout is GitHub's merge of the pull request, onto a commit that may be newer than the event's base.
        # The parents are read from the commit itself, since a shallow clone hides them from rev-parse.
        if [ "$AGAINST" = "$BASE_SHA" ]; then
          read -r first second <<< "$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | xargs)"
          if [ "$second" = "$HEAD_SHA" ]; then AGAINST=$first; fi
        fi
        flags=(--against="$AGAINST" --fail-on="$FAIL_ON")
        if [ -z "$SCHEMAS" ]; then flags+=(--config="$CONFIG"); fi
        while read -r file; do
          if [ -n "$file" ]; then flags+=(--schema="$file"); fi
        done <<< "$SCHEMAS"
        set -o noglob
        for waiver in ${ALLOW//,/ }; do flags+=(--allow="$waiver"); done
        status=0
        pktgen diff "${flags[@]}" --format github || status=$?
        pktgen diff "${flags[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || status=$?
        exit "$status"

    - name: Look for stale output
      if: ${{ !cancelled() && steps.check.outcome == 'success' && inputs.config != '' }}
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
      run: pktgen generate --check --config="$CONFIG"
