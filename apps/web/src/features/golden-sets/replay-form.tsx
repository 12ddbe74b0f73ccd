"use client";

import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../data/request.ts";
import { useNavigation } from "../../data/use-navigation.ts";
import { ApiForm, Checkbox, type Fields } from "../../ui/api-form.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Labelled } from "../../ui/labelled.tsx";
import { setPath } from "./set-field.tsx";

export interface Target {
  set: string;
  case?: string;
  fromModelCall?: number;
}

export function ReplayButton(target: Target): ReactNode {
  return (
    <Dialog
      title={`Replay ${target.case ?? target.set}`}
      label={
        <>
          <Play /> Replay
        </>
      }
      primary
    >
      <ReplayForm targetOf={async () => target}>
        <p className="text-muted">
          With no model it plays the recorded replies, which is free and tests your guards, healer and
          schemas. With one, it tests that model.
        </p>
      </ReplayForm>
    </Dialog>
  );
}

interface Props {
  targetOf: (fields: Fields) => Promise<Target>;
  needsModel?: boolean;
  children: ReactNode;
}

/** Starts a replay, and goes to its page. */
export function ReplayForm({ targetOf, needsModel, children }: Props): ReactNode {
  const navigation = useNavigation();

  async function replay(fields: Fields): Promise<void> {
    const { set, ...target } = await targetOf(fields);
    const { id } = await api<{ id: string }>("POST", `${setPath(set)}/replays`, {
      ...target,
      model: fields.text("model"),
      judge: fields.text("judge"),
      stepwise: fields.has("stepwise") || undefined,
      trials: fields.number("trials"),
      maxCost: fields.number("maxCost"),
    });
    navigation.push(`/replays/${id}`);
  }

  return (
    <ApiForm submit="Start" onSubmit={replay}>
      {children}
      <Labelled label={needsModel ? "Model" : "Model, if not the recorded one"}>
        <input
          name="model"
          required={needsModel}
          placeholder="anthropic/claude-haiku-4-5"
          className="field"
        />
      </Labelled>
      {!needsModel && (
        <Checkbox name="stepwise">
          Stepwise: give that model each recorded step, and see where it acts otherwise
        </Checkbox>
      )}
      <Labelled label="Judge, if a case has a rubric">
        <input name="judge" placeholder="anthropic/claude-haiku-4-5" className="field" />
      </Labelled>
      <div className="grid grid-cols-2 gap-3">
        <Labelled label="Trials">
          <input name="trials" type="number" min={1} max={20} placeholder="1" className="field" />
        </Labelled>
        <Labelled label="Cost limit, in dollars">
          <input name="maxCost" type="number" min={0.01} step={0.01} placeholder="none" className="field" />
        </Labelled>
      </div>
    </ApiForm>
  );
}
