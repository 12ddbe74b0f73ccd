ALTER TABLE "summaries" ADD COLUMN "conversation" TEXT COLLATE "C", ADD COLUMN "user_id" TEXT COLLATE "C", ADD COLUMN "scores" JSONB;

-- A run that has none of these is in none of their indexes.
CREATE INDEX "summaries_conversations_idx" ON "summaries"("project", "time") WHERE ("conversation" IS NOT NULL);

CREATE INDEX "summaries_users_idx" ON "summaries"("project", "time") WHERE ("user_id" IS NOT NULL);

CREATE INDEX "summaries_scores_idx" ON "summaries"("project", "time") WHERE ("scores" IS NOT NULL);

ALTER TABLE "scores" ALTER "value" DROP NOT NULL;

ALTER TABLE "scores" ADD COLUMN "category" TEXT, ADD COLUMN "comment" TEXT, ADD COLUMN "created_at" TIMESTAMPTZ(3);

CREATE TABLE "conversation_scores" (
    "project" TEXT COLLATE "C" NOT NULL,
    "conversation" TEXT COLLATE "C" NOT NULL,
    "name" TEXT NOT NULL,
    "score" TEXT NOT NULL,
    "placed_on" TEXT COLLATE "C",
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "conversation_scores_pkey" PRIMARY KEY ("project","conversation","name")
);

CREATE INDEX "conversation_scores_created_at_idx" ON "conversation_scores"("created_at");

ALTER TABLE "projects" ADD COLUMN "score_rules" JSONB NOT NULL
    DEFAULT '[{"when": "thumbs=false", "incident": true}, {"when": "conversation.thumbs=false", "incident": true}]';

CREATE TABLE "checks" (
    "project" TEXT COLLATE "C" NOT NULL,
    "name" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3),
    "paused" TEXT,
    "judged_on" DATE,
    "judged" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "checks_pkey" PRIMARY KEY ("project","name")
);

CREATE TABLE "rubric_verdicts" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "rubric_id" TEXT COLLATE "C" NOT NULL,
    "check_name" TEXT NOT NULL,
    "due_at" TIMESTAMPTZ(3),
    "verdict" TEXT,
    "reason" TEXT,

    CONSTRAINT "rubric_verdicts_pkey" PRIMARY KEY ("project","trace_id","rubric_id")
);

CREATE INDEX "rubric_verdicts_due_at_idx" ON "rubric_verdicts"("due_at") WHERE ("due_at" IS NOT NULL);
