import {
  type CheckDefinition,
  checkNameSchema,
  checkSchema,
  conditionsSchema,
  rubricIn,
} from "@spanreel/replay/checks/check";
import { parseYaml } from "@spanreel/replay/golden/yaml-file";
import { deleteCheck, listChecks, saveCheck } from "@spanreel/store/checks/checks";
import { z } from "zod";
import type { Check } from "../checks/checker.ts";
import { tryCheck } from "../checks/trial.ts";
import { HttpError, notFound } from "../http-error.ts";
import { type Call, route } from "./route.ts";

const MOST_CHECKS = 20;
const namedCheck = checkSchema.extend({ name: checkNameSchema });

export const checkRoutes = [
  route({
    method: "get",
    path: "/checks",
    summary: "This project's own checks",
    needs: "read",
    handle: async ({ store, project }) => ({ checks: await listChecks(store, project) }),
  }),
  route({
    method: "post",
    path: "/checks/try",
    summary: "Apply a check to the latest runs, and store nothing",
    needs: "admin",
    body: namedCheck,
    handle: (call) => tryCheck(call, call.project, checkIn(call), true),
  }),
  route({
    method: "post",
    path: "/checks",
    summary: "Add a check. It is tried first, and refused if it is too slow",
    needs: "admin",
    query: z.object({
      replace: z.stringbool().optional().describe("Take the place of the check of this name"),
    }),
    body: namedCheck,
    async handle(call) {
      const { store, project, query } = call;
      const check = checkIn(call);
      const names = (await listChecks(store, project)).map(({ name }) => name);
      if (names.includes(check.name) && !query.replace)
        throw new HttpError(409, `There is a check named ${check.name} already.`);
      if (!names.includes(check.name) && names.length >= MOST_CHECKS)
        throw new HttpError(409, `A project can have ${MOST_CHECKS} checks. Delete one first.`);
      const trial = await tryCheck(call, project, check, false);
      await saveCheck(store, project, check.name, check.definition);
      return trial;
    },
  }),
  route({
    method: "delete",
    path: "/checks/:name",
    summary: "Delete a check, and with it its findings",
    needs: "admin",
    params: z.object({ name: checkNameSchema }),
    handle: async ({ store, project, params }) =>
      (await deleteCheck(store, project, params.name)) ? undefined : notFound("check"),
  }),
];

function checkIn({
  config,
  body: { name, ...given },
}: Call<unknown, unknown, z.output<typeof namedCheck>>): Check {
  const definition: CheckDefinition = { ...given, ...parseYaml(given.yaml, "check", conditionsSchema) };
  if (rubricIn(definition.expect) && !config.SPANREEL_JUDGE)
    throw new HttpError(409, "A rubric needs a judge. Start the server with SPANREEL_JUDGE set to a model.");
  return { name, definition };
}
