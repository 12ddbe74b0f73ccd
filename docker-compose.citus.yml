# A small cluster: Citus with two workers, and a service for each of Spanreel's roles. See docs/scaling.md.
x-node: &node
  image: citusdata/citus:13.2.0
  # Moving a shard takes logical replication. After a crash, a worker's open commits are settled within 5 seconds.
  command:
    [
      "postgres",
      "-c",
      "wal_level=logical",
      "-c",
      "citus.recover_2pc_interval=5s",
      "-c",
      "max_connections=300",
    ]
  environment: &credentials
    POSTGRES_USER: spanreel
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to random letters and digits}
    # With these, the nodes sign in to each other.
    PGUSER: spanreel
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it to random letters and digits}
  healthcheck:
    test: ["CMD", "pg_isready", "--host=127.0.0.1"]
    interval: 3s
    retries: 20
  restart: unless-stopped
  shm_size: 256mb

x-role: &role
  extends: { file: docker-compose.yml, service: spanreel }
  depends_on:
    distribute: { condition: service_completed_successfully }
  environment:
    SPANREEL_PUBLIC_URL: ${SPANREEL_PUBLIC_URL:-http://localhost:8080}

services:
  ingest:
    <<: *role
    command: ["spanreel", "serve", "--role", "ingest"]
  worker:
    <<: *role
    command: ["spanreel", "serve", "--role", "worker"]
    ports: !reset []
  web:
    <<: *role
    command: ["spanreel", "serve", "--role", "web"]
    ports: !override ["8080:4318"]

  # The coordinator.
  postgres:
    <<: *node
    volumes: ["coordinator:/var/lib/postgresql/data"]
  citus-1:
    <<: *node
    volumes: ["citus-1:/var/lib/postgresql/data"]
  citus-2:
    <<: *node
    volumes: ["citus-2:/var/lib/postgresql/data"]

  # These two run at each start, and change nothing after the first.
  join:
    image: citusdata/citus:13.2.0
    environment: *credentials
    command:
      - psql
      - --host=postgres
      - --set=ON_ERROR_STOP=on
      - --command=select citus_set_coordinator_host('postgres', 5432)
      - --command=select citus_add_node('citus-1', 5432), citus_add_node('citus-2', 5432)
    depends_on:
      postgres: { condition: service_healthy }
      citus-1: { condition: service_healthy }
      citus-2: { condition: service_healthy }
  distribute:
    extends: { file: docker-compose.yml, service: spanreel }
    command: ["spanreel", "db", "distribute"]
    ports: !reset []
    restart: "no"
    depends_on:
      join: { condition: service_completed_successfully }

volumes:
  coordinator:
  citus-1:
  citus-2:
