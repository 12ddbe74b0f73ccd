"use client";

import type { CheckDefinition, Trial } from "@spanreel/replay/checks/check";
import { FAIL_MODES } from "@spanreel/trace/finding";
import { type ReactNode, useState } from "react";
import { api } from "../../data/request.ts";
import { useNavigation } from "../../data/use-navigation.ts";
import { ApiForm, type Fields } from "../../ui/api-form.tsx";
import { MODES } from "../../ui/fail-mode.tsx";
import { Labelled } from "../../ui/labelled.tsx";
import { EXAMPLES } from "./examples.ts";
import { TrialResult } from "./trial-result.tsx";

interface Props {
  agents: string[];
  /** The check that is being changed, if this is no new one. */
  edited?: { name: string; definition: CheckDefinition };
}

/** Its one button tries the check, and saves it only once it has been tried as it now stands. */
export function CheckForm({ agents, edited }: Props): ReactNode {
  const navigation = useNavigation();
  const given = edited?.definition;
  const [yaml, setYaml] = useState(given?.yaml ?? EXAMPLES[0]?.yaml ?? "");
  const [trial, setTrial] = useState<Trial | null>(null);

  async function submit({ text, number }: Fields): Promise<void> {
    const percent = number("sample");
    const check = {
      name: text("name"),
      yaml,
      agent: text("agent"),
      mode: text("mode"),
      fix: text("fix"),
      sample: percent && percent / 100,
      dailyCap: number("dailyCap"),
    };
    if (!trial) return setTrial(await api<Trial>("POST", "/checks/try", check));
    await api("POST", `/checks?replace=${Boolean(edited)}`, check);
    navigation.push("/checks");
  }

  function write(text: string): void {
    setYaml(text);
    setTrial(null);
  }

  return (
    <ApiForm submit={trial ? "Save the check" : "Try it on recent runs"} onSubmit={submit}>
      <div className="grid gap-3 sm:grid-cols-3">
        <Labelled label="Name">
          <input
            name="name"
            required
            readOnly={Boolean(edited)}
            defaultValue={edited?.name}
            placeholder="refund-needs-lookup"
            className="field"
          />
        </Labelled>
        <Labelled label="Agent">
          <select name="agent" defaultValue={given?.agent} onChange={() => setTrial(null)} className="field">
            <option value="">Every agent</option>
            {[...new Set([...agents, given?.agent ?? []].flat())].map((agent) => (
              <option key={agent}>{agent}</option>
            ))}
          </select>
        </Labelled>
        <Labelled label="Its findings count as">
          <select name="mode" defaultValue={given?.mode ?? "hijack"} className="field">
            {FAIL_MODES.map((mode) => (
              <option key={mode} value={mode}>
                {MODES[mode].label}: {MODES[mode].meaning.toLowerCase()}
              </option>
            ))}
          </select>
        </Labelled>
      </div>
      <Labelled label="What to expect, and of which runs, in YAML">
        <textarea
          required
          spellCheck={false}
          value={yaml}
          onChange={(event) => write(event.target.value)}
          className="field code h-36 py-1"
        />
      </Labelled>
      {!edited && EXAMPLES.some((example) => example.yaml === yaml) && (
        <div className="flex flex-wrap items-center gap-2">
          <span className="text-muted">Start from</span>
          {EXAMPLES.map((example) => (
            <button
              key={example.label}
              type="button"
              aria-pressed={example.yaml === yaml}
              className="button"
              onClick={() => write(example.yaml)}
            >
              {example.label}
            </button>
          ))}
        </div>
      )}
      {yaml.includes("rubric") && (
        <div className="grid gap-3 sm:grid-cols-3">
          <Labelled label="Runs that the judge sees, in %">
            <input
              name="sample"
              type="number"
              min={0.01}
              max={100}
              step="any"
              defaultValue={Number(((given?.sample ?? 0.1) * 100).toPrecision(10))}
              className="field"
            />
          </Labelled>
          <Labelled label="At most this many a day">
            <input
              name="dailyCap"
              type="number"
              min={1}
              defaultValue={given?.dailyCap ?? 100}
              className="field"
            />
          </Labelled>
        </div>
      )}
      <Labelled label="What to do about a finding (optional)">
        <input name="fix" defaultValue={given?.fix} className="field" />
      </Labelled>
      {trial && <TrialResult trial={trial} />}
    </ApiForm>
  );
}
