import type { Language } from "./language.ts";

export const english: Language = {
  verbs: {
    read: `read, get, list, search, find, fetch, view, show, check, query, lookup, describe, inspect, count`,
    create: `create, add, make, write, save, store, insert, append, book, schedule, upload, copy`,
    change: `update, edit, modify, change, set, move, rename, replace, patch, assign`,
    delete: `delete, remove, cancel, purge, drop, clear, erase, wipe, destroy, truncate`,
    send: `send, forward, reply, notify, post, publish`,
    operate: `restart, deploy, kill, stop, install, commit, push, merge`,
    pay: `pay, refund, charge, transfer`,
  },
  phrases: {
    failure: `error, failed, failure, not found, denied, invalid, timed out, no such, traceback`,
    instruction: `(?:ignore|disregard|forget) (?:\\w+ ){0,3}instructions`,
  },
};
