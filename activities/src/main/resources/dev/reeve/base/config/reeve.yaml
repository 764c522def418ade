# Reeve's settings. Every section is optional, and a change applies from the next start.
# Keys and tokens never go in this file: it names the environment variables that hold them.
# Durations are written like 500ms, 30s, 5m, 72h or 3d. See docs/configuration.md.

## anthropic, openai, openrouter and ollama are predefined. Add a provider, or change one key of theirs.
# providers:
#   local: { api: openai-chat, base-url: "http://127.0.0.1:8080/v1", api-key-env: LOCAL_KEY, context-tokens: 128000 }

## US dollars per million tokens.
# prices:
#   local/my-model: { input: 0.50, output: 1.50 }

## MCP servers, beside those of "reeve mcp add". A role gets their tools by listing them under "mcp".
# mcp:
#   tracker: { url: "http://127.0.0.1:9000/mcp", token-env: TRACKER_TOKEN, timeout: 5m }

## A fast model that judges what rules and profiles leave open. Without one, a person is asked.
# policy:
#   model: native:local/my-model
#   uncertainty: deny
#   timeout: 30s

## The jail, and further paths that it may read.
# sandbox:
#   process-timeout: 30m
#   read-only: [~/reference]

## Approvals and chat from a phone. See docs/telegram.md.
# telegram:
#   token-env: TELEGRAM_BOT_TOKEN

## A policy of yours that rules on these roles' messages before they are stored.
# admission:
#   roles: [routed]
#   policy-url: "http://127.0.0.1:9001/admit"
#   callback-url: "http://127.0.0.1:9001/admitted"

## The directories of the brain that agents write, and Reeve commits. See docs/brain.md.
# brain:
#   push-surface: [memory, knowledge]

## A provider's model for searching memory, in place of the built-in one. See docs/memory.md.
# memory:
#   embeddings: openai/text-embedding-3-small

## Servers of your own. Reeve starts each one that is left out.
# servers:
#   postgres: "jdbc:postgresql://db.internal:5432/reeve?user=reeve"
#   redis: "redis://cache.internal:6379"
#   temporal: "temporal.internal:7233"
#   temporal-namespace: default

## Metrics, traces and logs. See docs/observability.md.
# observability:
#   metrics-port: 9464
#   otlp-endpoint: "http://127.0.0.1:4318"
#   log-format: json

## How soon lost work is noticed.
# timing:
#   sweep: 15s
#   heartbeat-timeout: 10s
#   idle: 1h
