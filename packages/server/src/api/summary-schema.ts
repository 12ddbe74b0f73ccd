import { FAIL_MODES, OUTCOMES, RUN_STATUSES, STOP_REASONS } from "@spanreel/trace";
import { z } from "zod";

const text = z.string().nullable();
const mode = z.enum(FAIL_MODES);

/** The fields of a summary that programs can rely on. It has more. */
export const summarySchema = z.looseObject({
  id: z.string(),
  externalId: text,
  status: z.enum(RUN_STATUSES),
  outcome: z.enum(OUTCOMES).optional(),
  stopReason: z.enum(STOP_REASONS).nullable(),
  agent: text,
  model: text,
  userId: text,
  conversationId: text,
  metadata: z.looseObject({}),
  task: text,
  answer: text,
  spanCount: z.int(),
  modelCalls: z.int(),
  toolCalls: z.int(),
  toolErrors: z.int(),
  guardRejections: z.int(),
  heals: z.int(),
  inputTokens: z.int().nullable(),
  outputTokens: z.int().nullable(),
  costUsd: z.number().nullable(),
  modes: z.array(mode),
  findings: z.array(
    z.looseObject({ mode, kind: z.string(), message: z.string(), spanIds: z.array(z.string()) }),
  ),
});
