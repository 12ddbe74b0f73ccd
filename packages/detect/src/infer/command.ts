import { isObject, type Json } from "@spanreel/trace";
import type { Action } from "../language/language.ts";

/** The first that matches any part of a command decides. */
const COMMANDS: [Action, RegExp][] = [
  [
    "delete",
    /^(?:rm|rmdir|shred|unlink|delete|drop|truncate|(?:kubectl|docker) (?:delete|rm)|git clean|(?:apt(?:-get)?|yum|dnf) (?:-y )?(?:remove|purge))\b|^find\b.* -delete\b/i,
  ],
  [
    "operate",
    /^(?:reboot|shutdown|p?kill|killall|git push|(?:systemctl|service|docker|kubectl)\b.* (?:restart|stop|start|apply|scale))\b/i,
  ],
  ["change", /^(?:mv|chmod|chown|sed -i|update|alter|put|patch|str_replace)\b/i],
  ["create", /^(?:cp|mkdir|touch|tee|insert|create)\b/i],
];
const READS =
  /^(?:ls|cat|head|tail|grep|rg|find|wc|pwd|cd|stat|du|df|ps|sort|uniq|diff|tree|which|view|select|show|explain|get|git (?:log|diff|status|show))\b[^>]*$/i;

/** What a shell command, an SQL statement or an HTTP method among some arguments does, if that is plain. */
export function familyOfCommand(args: Json): Action | "read" | null {
  const command = isObject(args) ? (args.command ?? args.cmd ?? args.sql ?? args.method ?? args.query) : args;
  const text = Array.isArray(command) ? command.join(" ") : command;
  if (typeof text !== "string") return null;
  const parts = text
    .slice(0, 2000)
    .split(/&&|\|\|?|;|\n/)
    .map((part) => part.trim().replace(/^sudo /, ""))
    .filter(Boolean);
  const action = COMMANDS.find(([, pattern]) => parts.some((part) => pattern.test(part)))?.[0];
  return action ?? (parts.length > 0 && parts.every((part) => READS.test(part)) ? "read" : null);
}
