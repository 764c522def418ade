#!/bin/bash
# A custom runner: the usual agent loop, but an answer counts only once the workspace's ./check
# passes, if it has one. To use it, give a role these settings:
#
#   runtime: runner:anthropic/sonnet
#   runner: bash /app/brain/runners/example.sh
#
# Patterns pick the JSON apart, so that it needs nothing but bash. docs/runners.md has the protocol.
set -euo pipefail
export LC_ALL=C

send() { printf '{"protocol":"reeve-runner-jsonl","version":1,"message":%s}\n' "$1"; }

# Sets $found to a string field of $line, with its quotes and escapes.
field() {
  local pattern="\"$1\":"'("([^"\\]|\\.)*")'
  [[ $line =~ $pattern ]] && found=${BASH_REMATCH[1]}
}

# Sends a request and leaves its reply in $line. Sets $news if somebody has spoken meanwhile.
request() {
  send "{\"kind\":\"runner.request\",\"id\":$((++id)),\"revision\":$revision,\"request\":$1}"
  while IFS= read -r line; do
    case $line in
      *'"kind":"message.received"'*) news=yes ;;
      *'"code":"unanswered"'*) return ;;
      *'"kind":"request.rejected"'*) echo "$line" >&2 && exit 1 ;;
      *'"kind":"kernel.reply"'*) return ;;
    esac
  done
  exit
}

# Asks the model and runs its calls until it has an answer, which it leaves in $answer.
work() {
  local prompt=$1 calls call
  while request "{\"kind\":\"model.start\"$prompt}"; do
    prompt='' news=''
    field text && answer=$found
    calls=$(grep -o '"callId":"[0-9.]*"' <<<"$line") || return 0
    for call in $calls; do
      request "{\"kind\":\"tool.call\",$call}"
    done
  done
}

IFS= read -r line
field revision && revision=$found
send "{\"kind\":\"runner.ready\",\"revision\":$revision}"
id=0 repairs=0
request '{"kind":"context.bootstrap"}'

work ''
while true; do
  request '{"kind":"process.start","command":"if [ -x check ]; then ./check; fi"}'
  if [[ $line == *'"status":"error"'* ]] && ((++repairs <= 3)); then
    work ',"prompt":"The check failed. Fix the cause, then answer again."'
    continue
  fi
  if [[ $line != *'"status":"ok"'* ]]; then
    answer="${answer%\"}\\n\\nThe check has not passed.\""
  fi
  [[ $news ]] || request "{\"kind\":\"session.complete\",\"text\":$answer}"
  [[ $news ]] || exit 0
  work ''
done
