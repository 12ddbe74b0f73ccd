services:
  spanreel:
    build: .
    ports: ["4317:4317", "4318:4318"]
    environment:
      DATABASE_URL: postgres://spanreel:${POSTGRES_PASSWORD:?set it to random letters and digits}@postgres/spanreel
      SPANREEL_ADMIN_KEY: ${SPANREEL_ADMIN_KEY:?set it to a random string of 20 characters or more}
      # Each of these is passed on from .env or the shell, if it is set there.
      SPANREEL_PUBLIC_URL:
      SPANREEL_OIDC_ISSUER:
      SPANREEL_OIDC_CLIENT_ID:
      SPANREEL_OIDC_CLIENT_SECRET:
      SPANREEL_OIDC_ADMINS:
      SPANREEL_OIDC_READERS:
      SPANREEL_WEBHOOK_ADDRESSES:
      SPANREEL_REDACT:
      SPANREEL_REDACTION_KEY:
      SPANREEL_JUDGE:
      SPANREEL_JUDGE_SAMPLE:
      SPANREEL_JUDGE_DAILY_USD:
      SPANREEL_LOG_LEVEL:
      SPANREEL_GOLDEN_SETS:
      SPANREEL_SETTINGS:
      SPANREEL_PRICES:
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
    depends_on:
      postgres: { condition: service_healthy }
    init: true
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
