-- Trigrams stop at a space. Without the spaces they span two words, and so can narrow down a phrase.
DROP INDEX "summaries_search_idx";

CREATE INDEX "summaries_search_idx" ON "summaries" USING GIN (replace("search", ' ', '') gin_trgm_ops);
