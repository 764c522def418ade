# Copy to brain/scenarios/. Set your project (see `reeve projects list`), its test command and your time zone.
description: Update the dependencies each night, and open a pull request if the tests pass.
project: my-app
role: default
# Your checkout is not touched.
worktree: true

triggers:
  nightly: { cron: "30 4 * * mon-fri", timezone: Europe/Zurich }

notify:
  - to: telegram

steps:
  update:
    timeout: 1h
    prompt: |
      Update this project's dependencies to their newest minor and patch versions, with its own package manager, so
      that the lock file follows. Leave major versions as they are, and name those that are due. Run the tests. If an
      update breaks them and the fix is not small, leave that update out and say why. Commit what you changed, and
      open no pull request.
    outputs:
      report:
        schema:
          type: object
          required: [changed, summary]
          properties:
            changed: { type: boolean, description: Whether you committed anything }
            summary: { type: string, description: "In Markdown, each update with its old and new version" }

  # The agent's word that the tests pass is not taken.
  test:
    needs: update
    if: steps.update.outputs.report.changed
    run: npm test
    timeout: 30m

  propose:
    needs: test
    if: steps.update.outputs.report.changed
    tool: open_pull_request
    with:
      title: Update dependencies
      body: ${{ steps.update.outputs.report.summary }}

result: ${{ steps.update.outputs.report.summary }}
