ALTER TABLE "traces" ADD COLUMN "set_aside" TEXT;

-- Nearly every trace has none of these, so their indexes leave the nulls out.
DROP INDEX "traces_due_at_idx", "traces_abandon_at_idx";

CREATE INDEX "traces_due_at_idx" ON "traces"("due_at") WHERE ("due_at" IS NOT NULL);

CREATE INDEX "traces_abandon_at_idx" ON "traces"("abandon_at") WHERE ("abandon_at" IS NOT NULL);

CREATE INDEX "traces_set_aside_idx" ON "traces"("project") WHERE ("set_aside" IS NOT NULL);

CREATE INDEX "traces_last_seen_at_project_idx" ON "traces"("last_seen_at", "project");

CREATE TABLE "leases" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "holder" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "attempts" INTEGER NOT NULL,
    "failure" TEXT,

    CONSTRAINT "leases_pkey" PRIMARY KEY ("project","trace_id")
);

CREATE TABLE "log_versions" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "version" TEXT NOT NULL,

    CONSTRAINT "log_versions_pkey" PRIMARY KEY ("project","trace_id")
);

CREATE INDEX "log_versions_project_key_idx" ON "log_versions"("project", "key");

CREATE TABLE "call_keys" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "is_own" BOOLEAN NOT NULL,

    CONSTRAINT "call_keys_pkey" PRIMARY KEY ("project","trace_id","key")
);

CREATE INDEX "call_keys_key_idx" ON "call_keys"("key");

-- The findings that are there already have long since settled.
ALTER TABLE "findings"
    ADD COLUMN "running" BOOLEAN NOT NULL DEFAULT false,
    ADD COLUMN "settles_at" TIMESTAMPTZ(3) DEFAULT '1970-01-01T00:00:00Z';

ALTER TABLE "findings" ALTER "settles_at" DROP DEFAULT;

ALTER TABLE "incidents" ADD COLUMN "alert" TEXT;

UPDATE "incidents" SET "alert" = 'raised'
WHERE ("project", "id") IN (SELECT "project", "incident_id" FROM "findings");

CREATE INDEX "incidents_alert_idx" ON "incidents"("alert") WHERE ("alert" <> 'raised');

ALTER TABLE "projects" ADD COLUMN "agent_limits" JSONB NOT NULL DEFAULT '[]';

CREATE INDEX "alerts_project_created_at_idx" ON "alerts"("project", "created_at");

CREATE TABLE "sessions" (
    "hash" TEXT NOT NULL,
    "key_hash" TEXT,
    "email" TEXT,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("hash")
);

CREATE TABLE "replay_jobs" (
    "project" TEXT COLLATE "C" NOT NULL,
    "id" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'running',
    "done" INTEGER NOT NULL DEFAULT 0,
    "total" INTEGER NOT NULL DEFAULT 0,
    "message" TEXT,
    "reported_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "replay_jobs_pkey" PRIMARY KEY ("project","id")
);
