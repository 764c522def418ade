# Copy to brain/scenarios/, and set your test command. Then, in the repository:
#   reeve scenarios run release --dir . --input version=1.4.0
description: Test a commit, draft its release notes, and tag it once a person has signed off.
inputs:
  version: { type: string, pattern: '^\d+\.\d+\.\d+$' }
max-visits: 20

states:
  test:
    run: |
      test -z "$(git status --porcelain)" || { echo "Commit your changes first."; exit 1; }
      printf '"%s"' "$(git rev-parse HEAD)" > "$REEVE_ARTIFACTS/commit.json"
      npm test
    outputs:
      commit: { schema: { type: string, pattern: '^[0-9a-f]{40,64}$' } }
    timeout: 30m
    next: draft

  draft:
    prompt: |
      Write the release notes of version ${{ inputs.version }} for this project's users, from the commits between the
      last tag and ${{ steps.test.outputs.commit }}. Put what breaks first. Change no file of the project.
      ${{ has(steps.review.reason) ? 'Your last draft was sent back, because: ' + steps.review.reason : '' }}
    outputs:
      notes: { schema: { type: string, minLength: 1, maxLength: 3500 } }
    retries: 1
    next: review

  # To ask for other notes, deny the card and say why. To call the release off, deny it without a reason.
  review:
    sign-off: |
      Release ${{ inputs.version }} at ${{ steps.test.outputs.commit }}

      ${{ steps.draft.outputs.notes }}
    timeout: 7d
    next: tag
    on-failure:
      - { if: has(steps.review.reason), to: draft }

  # It tags the commit that was tested and signed off, wherever the branch is by now.
  tag:
    run: git tag --annotate --cleanup=whitespace --message "$NOTES" "v$VERSION" "$COMMIT"
    env:
      VERSION: ${{ inputs.version }}
      COMMIT: ${{ steps.test.outputs.commit }}
      NOTES: ${{ steps.draft.outputs.notes }}
    end: succeeded

result: "Tagged. To publish it: git push origin v${{ inputs.version }}"
