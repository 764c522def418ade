# One API process and two workers, on servers of their own. See docs/install.md.
name: reeve

x-cluster: &cluster
  REEVE_POSTGRES_URL: jdbc:postgresql://postgres/reeve?user=reeve&password=${SERVERS_PASSWORD:?}
  REEVE_REDIS_URL: redis://:${SERVERS_PASSWORD:?}@redis
  REEVE_TEMPORAL_ADDRESS: temporal:7233
  REEVE_SECRETS_KEY: ${REEVE_SECRETS_KEY:?}
  ANTHROPIC_API_KEY:
  OPENAI_API_KEY:
  OPENROUTER_API_KEY:

x-reeve: &reeve
  image: localhost/reeve
  pull_policy: never
  restart: unless-stopped
  stop_grace_period: 60s
  cap_drop: [ALL]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
    temporal: { condition: service_healthy }

x-worker: &worker
  <<: *reeve
  command: [up, --only, worker]
  environment: *cluster
  # A jail needs namespaces and a /proc of its own, which these three would refuse it.
  security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

services:
  api:
    <<: *reeve
    command: [up, --only, api]
    environment:
      <<: *cluster
      REEVE_API_TOKEN: ${REEVE_API_TOKEN:?}
      REEVE_BIND: 0.0.0.0
    ports: ["127.0.0.1:${REEVE_PORT:-7420}:7420"]
    volumes: [api:/var/lib/reeve, brain:/var/lib/reeve/brain]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:7420/healthz"]
      start_period: 2m

  worker-1:
    <<: *worker
    hostname: worker-1
    volumes: [worker-1:/var/lib/reeve, brain:/var/lib/reeve/brain]

  worker-2:
    <<: *worker
    hostname: worker-2
    volumes: [worker-2:/var/lib/reeve, brain:/var/lib/reeve/brain]

  postgres:
    image: docker.io/pgvector/pgvector:0.8.1-pg18
    restart: unless-stopped
    command: [postgres, --max_connections=200]
    environment:
      POSTGRES_USER: reeve
      POSTGRES_PASSWORD: ${SERVERS_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=reeve]
      interval: 5s
      start_period: 2m

  redis:
    image: docker.io/library/redis:8.8.0
    restart: unless-stopped
    command: [redis-server, --requirepass, "${SERVERS_PASSWORD:?}", --save, ""]

  # Temporal's single-node server, from Reeve's tools. It has no authentication, so no port is published.
  temporal:
    image: localhost/reeve
    pull_policy: never
    restart: unless-stopped
    cap_drop: [ALL]
    entrypoint: [/opt/cache/tools/bin/temporal, server, start-dev]
    command:
      - --ip=0.0.0.0
      - --headless
      - --db-filename=/var/lib/temporal/temporal.db
      - --dynamic-config-value=history.transferProcessorMaxPollRPS=10000
      - --dynamic-config-value=system.enableActivityEagerExecution=true
      - --dynamic-config-value=matching.numTaskqueueReadPartitions=1
      - --dynamic-config-value=matching.numTaskqueueWritePartitions=1
      - --search-attribute=ReeveRole=Keyword
      - --search-attribute=ReeveProject=Keyword
      - --search-attribute=ReeveStatus=Keyword
      - --search-attribute=ReeveApproval=Keyword
    environment:
      TEMPORAL_VERSION_CHECK_DISABLED: "1"
    volumes: [temporal:/var/lib/temporal]
    healthcheck:
      test: [CMD, /opt/cache/tools/bin/temporal, operator, namespace, describe, --namespace=default]
      interval: 10s
      start_period: 2m

volumes:
  api:
  worker-1:
  worker-2:
  brain:
  postgres:
  temporal:
