import type { ProposedRun } from '#shared/api/audit.ts'
import type { ImportReport } from '#shared/api/imports.ts'
import { type Problem, type RemedyWords, wordProblem } from '#shared/api/problem.ts'
export const TERMINAL_REMEDIES: RemedyWords = {
  'choose-scorer': 'Choose one with --scorer.',
  'name-model': 'Import it again with --model to give it one.',
  'name-test-command': 'Give it with --test.',
  'name-clone': 'Name a clone with --repo.',
  'approve-install': 'Add --approve to run it.',
  'fill-in-model': 'Fill it in, or name the model with --model.',
  'choose-sheet': 'Say which with --sheet.',
  'choose-date-order': 'Say which with --date-order dmy or mdy.',
  'choose-score-scale': 'Say which scale with --score-scale, such as 1, 10, 100 or 1-5.',
  'replace-or-add': 'Say whether it corrects that import (--replace) or holds further attempts (--add).',
  'add-equal-rows': 'If they are further attempts, import it again with --add.',
  'name-run-model': "Name the model with --model, or import the run's folder.",
  'name-task-column': ({ header }) =>
    `If one of its columns is the task, say which, as in --column "${header}=task".`,
  'name-result-columns': 'Name others that stand for them with --column.',
  'name-task-list-columns': 'Name others that stand for them with --column.',
  'read-column-as-another': 'To read one as another, use --column.',
  'give-prompt-template': 'Give a plain template with --prompt, such as "Translate: {{text}}".',
  'choose-check': 'For another rule, use --check contains or --check judge.',
  'withdraw-anyway':
    'To keep that work, merge their packs and export those traces, then add --even-if-graded.',
  'name-recipient': 'Say who gets them, with --to NAME.',
  'name-dossier-recipient': 'Name its recipient, with --to.',
  'consent-to-holdouts': '--to needs --include-holdouts.',
  'include-holdouts': 'To export them, add --include-holdouts --to NAME.',
  'send-earlier-fixes':
    'If you agree to send it (--with-earlier-fixes), each is recorded as exposed and proposed for retirement too.',
  'send-imported-notes': 'Read them with "holdfast show", and agree to send them (--with-imported-notes).',
  'give-key-and-brief':
    'To open the answer to a challenge, give your key file (--key) and the folder of the brief that you challenged (--brief).',
  'confirm-signer': 'Ask them for their fingerprint by another route, and give it as the signer (--signer).',
  'open-pack': 'Open it with "holdfast pack open".',
  'enrol-owner': 'Enrol its owner with "holdfast reviewer add".',
  'add-provider': 'Add one with "holdfast provider add".',
  'allow-holdouts': 'Allow it with "holdfast provider add … --allow-holdout", or run only public tasks.',
  'set-prices': 'Set them with "holdfast provider model".',
  'go-online': 'Turn that off with "holdfast offline off".',
  'add-agent': 'Add one with "holdfast agent add".',
  'approve-agent': 'Approve it with "holdfast agent add".',
  'take-up-agent-version': ({ agent }) =>
    `Put the run's version back, or cancel the run, take up the new one with "holdfast agent check ${agent}", and start another.`,
  'prepare-suite': ({ suite }) => `Run: holdfast suite prepare ${suite}`,
  'write-seal-elsewhere': 'Write it elsewhere with "holdfast suite seal", and don\'t roll over again.',
  'check-vault': 'Run "holdfast check".',
}

export function inTerminalWords(problem: Problem): string {
  return wordProblem(problem, TERMINAL_REMEDIES)
}

/** As it is printed, under --json too. */
export function wordedEstimate<Estimate extends { obstacles: Problem[] }>(
  estimate: Estimate,
): Omit<Estimate, 'obstacles'> & { obstacles: string[] } {
  return { ...estimate, obstacles: estimate.obstacles.map(inTerminalWords) }
}

export function wordedFindings<Report extends Pick<ImportReport, 'rejected' | 'warnings'>>(
  report: Report,
): Report {
  return {
    ...report,
    rejected: report.rejected.map(({ remedy, ...each }) => ({
      ...each,
      reason: inTerminalWords({ message: each.reason, remedy }),
    })),
    warnings: report.warnings.map(({ file, ...problem }) => ({ file, message: inTerminalWords(problem) })),
  }
}

export function wordedProposal(proposal: ProposedRun): object {
  return { ...proposal, estimate: wordedEstimate(proposal.estimate) }
}
