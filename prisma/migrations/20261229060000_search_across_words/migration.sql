-- Trigrams stop at a space. With a letter in its place they span two words, and so can narrow down a phrase.
DROP INDEX "summaries_search_idx";

CREATE INDEX "summaries_search_idx" ON "summaries" USING GIN (replace("search", ' ', 'Q') gin_trgm_ops);
