# Runs are stored with this text, so it is never edited.
parallel: 100
steps:
  list: { set: { names: [a, b] }, description: Names. }
  each-one:
    needs: list
    for-each: steps.list.names
    parallel: 100
    role: default
    run: echo "$NAME"
    env: { NAME: "${{ item }} ${{ index }}" }
    retries: 100
    retry-delay: 5s
    timeout: 30m
    idempotent: true
    optional: "true"
  call: { tool: read_file, with: { path: README.md }, if: 1 < 2 }
  ask: { approval: "Go on?", needs: [list, call] }
  sign: { sign-off: { subject: Ship it, scenario: ship } }
  sub: { scenario: ship, with: { version: 1 } }
  wait: { event: [merged, closed] }
  rest: { sleep: 2d }
  join: { needs: [wait, rest] }
