ALTER TABLE "run_rollups" ADD COLUMN "is_part" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "run_rollups" DROP CONSTRAINT "run_rollups_pkey",
    ADD CONSTRAINT "run_rollups_pkey" PRIMARY KEY ("project","hour","agent","model","is_part");

ALTER TABLE "count_rollups" ADD COLUMN "is_part" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "count_rollups" DROP CONSTRAINT "count_rollups_pkey",
    ADD CONSTRAINT "count_rollups_pkey" PRIMARY KEY ("project","kind","hour","agent","model","name","is_part");

ALTER TABLE "replay_jobs" ADD COLUMN "set" TEXT NOT NULL DEFAULT '',
    ADD COLUMN "setup" JSONB NOT NULL DEFAULT '{}',
    ADD COLUMN "started_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;
