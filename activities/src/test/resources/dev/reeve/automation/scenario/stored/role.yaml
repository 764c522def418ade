# Runs are stored with this text, so it is never edited.
description: One role.
role: default
project: app
worktree: true
inputs:
  topic: { type: string, default: tests }
prompt: Look at ${{ inputs.topic }}.
outputs:
  report: { schema: { type: object } }
  notes: { file: notes.md }
timeout: 1h
retries: 0
triggers:
  nightly: { cron: "30 4 * * mon-fri", timezone: Europe/Zurich }
notify:
  - to: telegram
result: ${{ steps.main.outputs.report }}
