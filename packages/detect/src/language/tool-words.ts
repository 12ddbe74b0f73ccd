const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** The words in which tools are named and described, beside the verbs that people use too. */
export const TOOL_WORDS = {
  /** Whole names of tools that touch nothing but the agent's own thoughts, plan or answer. */
  musing:
    /^(?:think|sequential ?thinking|scratchpad|todo ?(?:write|read)|(?:write|read) todos|update (?:plan|todo list)|final answer|give up|finish|mark item done|report progress)$/,
  /** These are most likely the agent's own business too, though some store or send something. */
  bookkeeping:
    /\b(?:think|todos|scratchpad|(?:final|submit) answer|(?:msg|message|respond|reply) to user|(?:save|store|add|update|write) memory|remember|take notes?|finish task|ask user|hand ?off|transfer to|create tool)\b/,
  phrasalWrites:
    /^(?:check ?(?:in|out|off)|sign ?(?:up|in|out)|log ?(?:in|out)|top ?up|opt (?:in|out)|turn (?:on|off)|cash ?out)\b/,

  /** Verbs that may be nouns, but not as a name's first word. */
  leading: setOf("list search view check query count update set change mark"),
  joints: setOf("and or then"),
  /** Verbs that write, in a way that only their object could tell. */
  writes:
    setOf(`accept ack acknowledge activate allocate apply attach authorize ban block capture claim clone confirm connect
    deactivate decline decrement deny detach disconnect dismiss dispatch enqueue enroll expire finalize flush fork freeze
    fulfil fulfill increment ingest initiate invalidate join leave migrate mute persist promote reactivate rebook redeem
    refresh regenerate reindex renew reorder resend resolve restock restore resume retry revert rollback ship snooze
    subscribe suspend sync toggle transition trigger unassign unban unblock undo unfollow unpublish upsert void vote waive`),
  /** Verbs that mostly read, but to verify an address or to load a table may change something. */
  looseReads: setOf("verify review load audit investigate"),

  /** Verbs that leave it to a noun to say what is done. */
  light:
    setOf(`apply complete confirm do execute give grant handle initiate issue make offer open perform process provide
    request run start submit trigger`),
  payments:
    setOf(`refund refunds payment payments payout payouts transfer charge chargeback credit discount coupon voucher
    withdrawal deposit reimbursement purchase trade payroll`),
  records:
    setOf(`ticket order booking reservation claim case dispute incident account invoice request pr issue return
    exchange cancellation application subscription`),
  purses: setOf("account savings checking wallet bank card iban beneficiary payee recipient"),

  /** Nouns for a look-up, and for what one shows. */
  lookUps: setOf("search list count"),
  views: setOf("status info information details history stats total average"),
  /** Words that name the thing which is looked at, and hardly ever what is done to it. */
  subjects:
    setOf(`account calendar customer event file flight git job order product refund payment server service system ticket
    user weather web`),

  /** In a description, these say what the tool gives back, unless it hands something over. */
  presenting: setOf("return give provide sort format"),
  handingOver: setOf("to back access item items new"),
};
