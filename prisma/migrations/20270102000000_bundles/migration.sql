CREATE TABLE "bundles" (
    "project" TEXT COLLATE "C" NOT NULL,
    "trace_id" TEXT COLLATE "C" NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "bundles_pkey" PRIMARY KEY ("project","trace_id")
);

-- The default method is several times slower. A Postgres that was built without LZ4 keeps it.
DO $$ BEGIN
    ALTER TABLE "bundles" ALTER COLUMN "body" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;
