import fc from "fast-check";
import { expect, test } from "vitest";
import { Unwrapper, Wrapper } from "./parcel.ts";

const LISTS = Array.from({ length: 100 }, (_, n) => [{ name: `tool_${n}` }]);

test("every run comes out as it went in, however many lists of tools have passed", () => {
  const call = fc.record({
    type: fc.constant("model"),
    system: fc.constantFrom(null, "", "Be brief", "Be kind"),
    tools: fc.option(fc.constantFrom(...LISTS)),
  });
  const steps = fc.array(fc.oneof(call, fc.constant({ type: "user", text: "Hi" })), {
    maxLength: 40,
    size: "max",
  });
  fc.assert(
    fc.property(fc.array(steps, { minLength: 20, maxLength: 30 }), (runs) => {
      const [wrapper, unwrapper] = [new Wrapper(), new Unwrapper()];
      for (const steps of runs) {
        const parcel = wrapper.wrap({ steps: steps.map((step) => ({ ...step })) });
        expect(unwrapper.unwrap(structuredClone(parcel))).toEqual({ steps });
      }
    }),
    { seed: 3, numRuns: 20 },
  );
});

test("a prompt crosses once a run, and a list of tools once in all", () => {
  const [wrapper, unwrapper] = [new Wrapper(), new Unwrapper()];
  const parcels = [1, 2].map(() =>
    structuredClone(
      wrapper.wrap({ steps: [1, 2, 3].map(() => ({ type: "model", system: "Be brief", tools: LISTS[0] })) }),
    ),
  );
  expect(JSON.stringify(parcels).match(/Be brief|tool_0/g)).toEqual(["Be brief", "tool_0", "Be brief"]);
  const [first, second] = parcels.map((parcel) => unwrapper.unwrap(parcel));
  expect(second.steps[2].tools).toBe(first.steps[0].tools);
});
