name: DataNexus gate
description: Validates a DataNexus workspace, asks its competency questions, and reports what a change touches.

inputs:
  package:
    description: What pip installs DataNexus from, such as a git URL or a wheel, with any extras.
    required: true
  workspace:
    description: The workspace's folder.
    default: .
  base:
    description: The git revision to compare with. With none, no impact is reported.
    default: ${{ github.event.pull_request.base.sha }}
  critical-threshold:
    description: The share of Critical questions that must pass.
    default: "1.0"
  overall-threshold:
    description: The share of all questions that must pass.
    default: "0.95"

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
    - name: Install DataNexus
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: python -m pip install --quiet "${PACKAGE:?Set the package input to what pip should install DataNexus from.}"
    - name: Gate the workspace
      shell: bash
      env:
        WORKSPACE: ${{ inputs.workspace }}
        BASE: ${{ inputs.base }}
        CRITICAL: ${{ inputs.critical-threshold }}
        OVERALL: ${{ inputs.overall-threshold }}
      run: |
        status=0
        # The output is indented, so that the summary shows it as plain text.
        section() {
          printf '## %s\n\n' "$1" >> "$GITHUB_STEP_SUMMARY"
          shift
          output=$("$@" 2>&1) || status=1
          printf '%s\n\n' "$output" | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
        }
        section Validation python -m datanexus -w "$WORKSPACE" validate
        if [ -f "$WORKSPACE/competency_questions.yaml" ]; then
          section "Competency questions" python -m datanexus.cq -w "$WORKSPACE" validate \
            --critical-threshold "$CRITICAL" --overall-threshold "$OVERALL"
        else
          section "Competency questions" echo "None yet. Draft some with: python -m datanexus.cq draft"
        fi
        if [ -n "$BASE" ]; then
          section Impact python -m datanexus -w "$WORKSPACE" glossary impact --against "$BASE"
        fi
        exit "$status"
