name: hustings check
description: Checks the leader election of Kubernetes controllers, and annotates the pull request.
inputs:
  paths:
    description: The files and folders to check, one to a line.
    default: .
  render:
    description: Whether to check what charts and kustomizations build, with the runner's helm, and kustomize or kubectl.
    default: "false"
  bundle:
    description: Patterns of the folders to judge each by itself, one to a line.
    default: ""
  exclude:
    description: Patterns of what to leave out, one to a line.
    default: ""
  baseline:
    description: A file of known findings, which pass.
    default: ""
  config:
    description: The policy file. By default, .hustings.yaml if there is one.
    default: ""
  fail-on:
    description: The mildest severity that fails the step, which is error, warning or note.
    default: error
  version:
    description: The release to install. By default, the hustings on PATH, or else the action's own version.
    default: ""
  releases-url:
    description: A mirror that has a folder vVERSION for each release. By default, the releases of the action's repository.
    default: ""
runs:
  using: composite
  steps:
    # Inputs go through the environment, where the shell takes them as text.
    - run: '"$GITHUB_ACTION_PATH/scripts/action"'
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_BUNDLE: ${{ inputs.bundle }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_RELEASES_URL: ${{ inputs.releases-url }}
