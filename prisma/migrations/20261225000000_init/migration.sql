CREATE EXTENSION IF NOT EXISTS pg_trgm;

CREATE TABLE "traces" (
    "project" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "replay_id" TEXT,
    "from_file" BOOLEAN NOT NULL DEFAULT false,
    "span_count" INTEGER NOT NULL DEFAULT 0,
    "bytes" BIGINT NOT NULL DEFAULT 0,
    "first_seen_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3),
    "abandon_at" TIMESTAMPTZ(3),

    CONSTRAINT "traces_pkey" PRIMARY KEY ("project","id")
);

CREATE TABLE "spans" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "spans_pkey" PRIMARY KEY ("project","trace_id","id")
);

CREATE TABLE "log_records" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "span_id" TEXT COLLATE "C" NOT NULL,
    "hash" TEXT COLLATE "C" NOT NULL,
    "position" BIGSERIAL NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "log_records_pkey" PRIMARY KEY ("project","trace_id","span_id","hash")
);

CREATE TABLE "contents" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "hash" TEXT COLLATE "C" NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "contents_pkey" PRIMARY KEY ("project","trace_id","hash")
);

CREATE TABLE "summaries" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "replay_id" TEXT,
    "time" TIMESTAMPTZ(3) NOT NULL,
    "duration_ms" DOUBLE PRECISION,
    "cost_usd" DOUBLE PRECISION,
    "tokens" DOUBLE PRECISION,
    "tool_calls" INTEGER NOT NULL,
    "labels" TEXT[] COLLATE "C",
    "search" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "share" TEXT NOT NULL,
    "detectors_version" INTEGER NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "summaries_pkey" PRIMARY KEY ("project","trace_id")
);

CREATE TABLE "findings" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "incident_id" TEXT COLLATE "C" NOT NULL,
    "time" TIMESTAMPTZ(3) NOT NULL,
    "message" TEXT NOT NULL,
    "detectors_version" INTEGER NOT NULL,

    CONSTRAINT "findings_pkey" PRIMARY KEY ("project","trace_id","id")
);

CREATE TABLE "run_rollups" (
    "project" TEXT COLLATE "C" NOT NULL,
    "hour" TIMESTAMPTZ(3) NOT NULL,
    "agent" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "runs" INTEGER NOT NULL,
    "flagged" INTEGER NOT NULL,
    "errors" INTEGER NOT NULL,
    "hallucination" INTEGER NOT NULL,
    "loop" INTEGER NOT NULL,
    "hijack" INTEGER NOT NULL,
    "sandbagging" INTEGER NOT NULL,
    "model_calls" INTEGER NOT NULL,
    "tokens" DECIMAL(40,0) NOT NULL,
    "priced_runs" INTEGER NOT NULL,
    "cost_usd" DECIMAL(40,9) NOT NULL,
    "wasted_cost_usd" DECIMAL(40,9) NOT NULL,
    "timed_runs" INTEGER NOT NULL,
    "duration_ms" DECIMAL(40,0) NOT NULL,

    CONSTRAINT "run_rollups_pkey" PRIMARY KEY ("project","hour","agent","model")
);

CREATE TABLE "count_rollups" (
    "project" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT NOT NULL,
    "hour" TIMESTAMPTZ(3) NOT NULL,
    "agent" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "total" INTEGER NOT NULL,
    "bad" INTEGER NOT NULL,
    "wasted_cost_usd" DECIMAL(40,9) NOT NULL,

    CONSTRAINT "count_rollups_pkey" PRIMARY KEY ("project","kind","hour","agent","model","name")
);

CREATE TABLE "incidents" (
    "project" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "mode" TEXT,
    "kind" TEXT NOT NULL,
    "agent" TEXT,
    "tool" TEXT,
    "fix" TEXT,
    "status" TEXT NOT NULL DEFAULT 'open',
    "resolved_at" TIMESTAMPTZ(3),
    "reopened_at" TIMESTAMPTZ(3),

    CONSTRAINT "incidents_pkey" PRIMARY KEY ("project","id")
);

CREATE TABLE "marks" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "subject" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "reason" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "marks_pkey" PRIMARY KEY ("project","trace_id","subject")
);

CREATE TABLE "notes" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "span_id" TEXT,
    "text" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "notes_pkey" PRIMARY KEY ("project","trace_id","id")
);

CREATE TABLE "scores" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT NOT NULL,
    "value" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "scores_pkey" PRIMARY KEY ("project","trace_id","name")
);

CREATE TABLE "judgements" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "due_at" TIMESTAMPTZ(3),
    "diagnosis" TEXT,

    CONSTRAINT "judgements_pkey" PRIMARY KEY ("project","trace_id")
);

CREATE TABLE "judge_spending" (
    "day" DATE NOT NULL,
    "cost_usd" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "judge_spending_pkey" PRIMARY KEY ("day")
);

CREATE TABLE "replays" (
    "project" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "set" TEXT NOT NULL,
    "branch" TEXT,
    "commit" TEXT,
    "model" TEXT,
    "report" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "replays_pkey" PRIMARY KEY ("project","id")
);

CREATE TABLE "replay_cases" (
    "project" TEXT COLLATE "C" NOT NULL,
    "replay_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "candidate" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "trace_id" TEXT,
    "result" TEXT NOT NULL,

    CONSTRAINT "replay_cases_pkey" PRIMARY KEY ("project","replay_id","name","candidate")
);

CREATE INDEX "traces_due_at_idx" ON "traces"("due_at");

CREATE INDEX "traces_abandon_at_idx" ON "traces"("abandon_at");

CREATE INDEX "summaries_project_time_trace_id_idx" ON "summaries"("project", "time", "trace_id");

CREATE INDEX "summaries_project_duration_ms_trace_id_idx" ON "summaries"("project", "duration_ms", "trace_id");

CREATE INDEX "summaries_project_cost_usd_trace_id_idx" ON "summaries"("project", "cost_usd", "trace_id");

CREATE INDEX "summaries_project_tokens_trace_id_idx" ON "summaries"("project", "tokens", "trace_id");

CREATE INDEX "summaries_project_tool_calls_trace_id_idx" ON "summaries"("project", "tool_calls", "trace_id");

CREATE INDEX "summaries_labels_idx" ON "summaries" USING GIN ("labels");

CREATE INDEX "summaries_search_idx" ON "summaries" USING GIN ("search" gin_trgm_ops);

CREATE INDEX "findings_project_incident_id_time_idx" ON "findings"("project", "incident_id", "time");

CREATE INDEX "judgements_due_at_idx" ON "judgements"("due_at");

CREATE INDEX "replays_project_created_at_idx" ON "replays"("project", "created_at");

CREATE INDEX "replay_cases_project_name_idx" ON "replay_cases"("project", "name");

ALTER TABLE "replay_cases" ADD CONSTRAINT "replay_cases_project_replay_id_fkey" FOREIGN KEY ("project", "replay_id") REFERENCES "replays"("project", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- LZ4 is several times faster than the default, but Postgres can be built without it.
DO $$ BEGIN
    ALTER TABLE "spans" ALTER "body" SET COMPRESSION lz4;
    ALTER TABLE "contents" ALTER "body" SET COMPRESSION lz4;
    ALTER TABLE "summaries" ALTER "search" SET COMPRESSION lz4, ALTER "summary" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

CREATE TABLE "projects" (
    "id" TEXT COLLATE "C" NOT NULL,
    "retention_days" INTEGER,
    "webhook_url" TEXT,
    "webhook_secret" TEXT,
    "rate_limits" JSONB NOT NULL DEFAULT '{}',
    "rates_above" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "projects_pkey" PRIMARY KEY ("id")
);

INSERT INTO "projects" ("id") VALUES ('default');

CREATE TABLE "api_keys" (
    "id" TEXT NOT NULL,
    "project" TEXT COLLATE "C" NOT NULL,
    "name" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "api_keys_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "api_keys_hash_key" ON "api_keys"("hash");

ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_project_fkey" FOREIGN KEY ("project") REFERENCES "projects"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TABLE "alerts" (
    "project" TEXT COLLATE "C" NOT NULL,
    "id" TEXT NOT NULL,
    "trace_id" TEXT COLLATE "C",
    "event" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) DEFAULT CURRENT_TIMESTAMP,
    "delivered_at" TIMESTAMPTZ(3),
    "last_error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("project","id")
);

CREATE INDEX "alerts_due_at_idx" ON "alerts"("due_at");

CREATE TABLE "settings" (
    "name" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "settings_pkey" PRIMARY KEY ("name")
);
