import { annotationRoutes } from "./annotations.ts";
import { checkRoutes } from "./checks.ts";
import { fileRoutes } from "./files.ts";
import { goldenSetRoutes } from "./golden-sets.ts";
import { incidentRoutes } from "./incidents.ts";
import { projectRoutes } from "./projects.ts";
import { releaseRoutes } from "./releases.ts";
import { replayRoutes } from "./replays.ts";
import type { Route } from "./route.ts";
import { runGroupRoutes } from "./run-groups.ts";
import { scoreRoutes } from "./scores.ts";
import { statusRoutes } from "./status.ts";
import { traceRoutes } from "./traces.ts";
import { transferRoutes } from "./transfer.ts";

export const ROUTES: Route[] = [
  statusRoutes,
  traceRoutes,
  annotationRoutes,
  scoreRoutes,
  runGroupRoutes,
  incidentRoutes,
  releaseRoutes,
  checkRoutes,
  transferRoutes,
  fileRoutes,
  replayRoutes,
  goldenSetRoutes,
  projectRoutes,
].flat();
