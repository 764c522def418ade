# Runs are stored with this text, so it is never edited.
start: draft
max-visits: 1000000
states:
  done: { end: succeeded }
  draft: { prompt: Write., next: review }
  review:
    sign-off: Good?
    timeout: 7d
    next: done
    on-timeout: lost
    on-failure:
      - { if: has(steps.review.reason), to: draft }
      - { to: lost }
  lost: { end: failed }
