# Copy to brain/scenarios/, and roles/triager.md and roles/labeller.md to brain/roles/. Then:
#   reeve secrets set GITHUB_WEBHOOK_SECRET
#   reeve secrets set GITHUB_TOKEN            a token that may write the repository's issues
# and give GitHub the webhook https://<your host>/hooks/issue-triage/github, for the event Issues.
description: Label each new issue, and tell the maintainer what it is about.

inputs:
  url: { type: string, description: The issue's address in GitHub's API }
  title: { type: string }
  body: { type: string }

triggers:
  github:
    webhook: github
    secret: GITHUB_WEBHOOK_SECRET
    events: [issues.opened]
    if: event.sender.type != 'Bot'
    per-minute: 10
    with:
      url: ${{ event.issue.url }}
      title: ${{ event.issue.title }}
      body: "${{ event.issue.body == null ? '' : event.issue.body }}"

notify:
  - to: telegram

steps:
  # Anyone can write an issue. So the agent that reads it has no shell, network or secret, and all that it can have
  # published is a choice among these labels.
  read:
    role: triager
    timeout: 10m
    prompt: |
      Triage this issue.

      Title: ${{ inputs.title }}

      ${{ inputs.body }}
    outputs:
      triage:
        schema:
          type: object
          required: [label, urgent, summary]
          properties:
            label: { enum: [bug, enhancement, documentation, question, invalid] }
            urgent: { type: boolean, description: "Whether it reports lost data, a security hole or an outage" }
            summary: { type: string, maxLength: 400 }

  label:
    needs: read
    role: labeller
    idempotent: true
    retries: 3
    env:
      URL: ${{ inputs.url }}
      LABELS: '{"labels": ${{ [steps.read.outputs.triage.label] }} }'
    run: >-
      curl --silent --show-error --fail --output /dev/null --header "Authorization: Bearer $GITHUB_TOKEN"
      --header 'Content-Type: application/json' --data-raw "$LABELS" --url "$URL/labels"

result: |
  ${{ steps.read.outputs.triage.urgent ? 'URGENT ' : '' }}${{ steps.read.outputs.triage.label }}: ${{ inputs.title }}
  ${{ steps.read.outputs.triage.summary }}
