name: Stage
description: Runs one make target, and publishes its reports.

inputs:
  target:
    description: The make target.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
    - shell: bash
      env:
        TARGET: ${{ inputs.target }}
      run: make "$TARGET"
    - if: ${{ !cancelled() }}
      shell: bash
      run: if [ -d reports ]; then cat reports/*.md >> "$GITHUB_STEP_SUMMARY"; fi
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.target }}
        path: reports
        if-no-files-found: ignore
