import type { ReactNode } from 'react'
/** The terms that Holdfast has of its own. Each explains itself wherever it stands as a label. */
export const GLOSSARY = {
  holdout:
    'A task that is kept private, so that no model can have seen it. Every time that it is shown or sent is recorded.',
  seal: 'A signed proof, which shows nothing of the tasks, that they were fixed before any model ran on them.',
  exposure: 'A record that a holdout was shown or sent to someone: to whom, when and why.',
  ledger:
    "The rows that add up to an attempt's score: what each check asked, what it earned, and who decided.",
  trace: 'The record of one attempt by one model at one task.',
  canary: 'A random string in a holdout. If it turns up anywhere else, the task has leaked.',
  chain: 'The list of all that has happened to a task, hashed so that a later change shows.',
  pin: 'A model, seed, temperature or budget that a task fixes, so that its result can be repeated.',
}

export function Term({ of, children }: { of: keyof typeof GLOSSARY; children: ReactNode }): ReactNode {
  return <abbr title={GLOSSARY[of]}>{children}</abbr>
}
