services:
  spanreel:
    build: .
    ports: ["4318:4318"]
    environment:
      DATABASE_URL: postgres://spanreel:${POSTGRES_PASSWORD:?set it to random letters and digits}@postgres/spanreel
      SPANREEL_ADMIN_KEY: ${SPANREEL_ADMIN_KEY:?set it to a random string of 20 characters or more}
      SPANREEL_PUBLIC_URL: ${SPANREEL_PUBLIC_URL:-}
    depends_on:
      postgres: { condition: service_healthy }
    restart: unless-stopped
    stop_grace_period: 30s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: spanreel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to random letters and digits}
    volumes: ["data:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=spanreel"]
      interval: 3s
      retries: 20
    restart: unless-stopped
    shm_size: 256mb

volumes:
  data:
