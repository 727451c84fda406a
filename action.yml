name: Solverlab speed check
description: Fail a pull request whose benchmarks are slower than where it branched off.
inputs:
  suite:
    description: A file or folder of pytest benchmarks, or a TOML suite.
    required: true
  against:
    description: The commit to compare with. By default, the merge base with the target branch.
    default: ""
  threshold:
    description: How much more time is too much.
    default: 5%
  args:
    description: More words for `solverlab check`, quoted as in a shell, such as `--install`.
    default: ""
  working-directory:
    description: Where to run it.
    default: .
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false # the job's own Python runs the benchmarks
    - name: Install Solverlab, apart from the project's packages
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "${PYTHON:-python3}" -m venv "$RUNNER_TEMP/solverlab"
        PATH="$RUNNER_TEMP/solverlab/bin:$RUNNER_TEMP/solverlab/Scripts:$PATH"
        python -m pip install --quiet -c "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_THRESHOLD: ${{ inputs.threshold }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        own=$(PATH="$RUNNER_TEMP/solverlab/bin:$RUNNER_TEMP/solverlab/Scripts:$PATH" command -v python)
        "$own" -P "$GITHUB_ACTION_PATH/tools/action.py"
