/** The kinds of item that each view of the one queue shows. */
export const QUEUES = {
  review: ["name", "triple", "orphan"],
  answers: ["answer", "report"],
  drafts: ["draft"],
  conflicts: ["conflict", "held"],
  bindings: ["binding"],
};

export function waitingIn(view, waiting) {
  return (QUEUES[view] ?? []).reduce((sum, kind) => sum + (waiting[kind] ?? 0), 0);
}
