import { type Problem, type RemedyWords, wordProblem } from '#shared/api/problem.ts'
export const WINDOW_REMEDIES: RemedyWords = {
  'choose-scorer': 'Choose another with the option “Scorer”.',
  'name-model': 'Import it again with the option “Model” to give it one.',
  'name-test-command': 'Give it as “Test command”.',
  'name-clone': 'Name a clone as “Repository”.',
  'approve-install': 'Allow that under “Dependencies”.',
  'fill-in-model': 'Fill it in, or name the model with the option “Model”.',
  'choose-sheet': 'Say which with the option “Sheet”.',
  'choose-date-order': 'Say which with the option “Date order”.',
  'choose-score-scale': 'Say which with the option “Score scale”, such as 1, 10, 100 or 1-5.',
  'replace-or-add': 'Say whether it corrects that import or holds further attempts.',
  'add-equal-rows':
    'If they are further attempts, import it again with the option “Rows seen before” set to that.',
  'name-run-model': 'Name it with the option “Model”, or choose the run’s folder.',
  'name-task-column': ({ header }) =>
    `If one of its columns is the task, such as "${header}", say which in the preview.`,
  'name-result-columns': 'Name others that stand for them in the preview.',
  'name-task-list-columns': 'Name others that stand for them under “Other headers”.',
  'read-column-as-another': 'To read one as another, name it under “Other headers”.',
  'give-prompt-template': 'Give a plain one under “Prompt template”, such as "Translate: {{text}}".',
  'choose-check': 'For another rule, change “An answer must”.',
  'withdraw-anyway': 'To keep that work, merge their packs and export those traces, then tick the box here.',
  'name-recipient': 'Say who gets them.',
  'name-dossier-recipient': 'Name its recipient.',
  'consent-to-holdouts': 'Include holdouts, or leave the recipient out.',
  'include-holdouts': 'To export them, include holdouts and name a recipient.',
  'send-earlier-fixes':
    'If you agree to send it, each is recorded as exposed and proposed for retirement too.',
  'send-imported-notes': "Read them on the trace's page, and agree to send them.",
  'give-key-and-brief':
    'To open the answer to a challenge, give your key file and the folder of the brief that you challenged.',
  'confirm-signer': 'Ask them for their fingerprint by another route, and give it as the signer.',
  'open-pack': 'Under Review, go to Team and press Open a pack.',
  'enrol-owner': 'Under Review, go to Team and enrol its owner with Enrol a reviewer.',
  'add-provider': 'Add one in Settings.',
  'allow-holdouts': 'Allow it in Settings, or run only public tasks.',
  'set-prices': 'Set them in Settings.',
  'go-online': 'Turn that off in Settings.',
  'add-agent': 'Add one in Settings.',
  'approve-agent': 'Approve it in Settings.',
  'take-up-agent-version':
    "Put the run's version back, or cancel the run, take up the new one with Check in Settings, and start another.",
  'prepare-suite': 'On the Tasks screen, open More and choose Prepare dependencies.',
  'write-seal-elsewhere': "On Tasks, press Save the seal and choose another place. Don't roll over again.",
  'check-vault': 'Check the vault in Settings.',
}

export function inWindowWords(problem: Problem): string {
  return wordProblem(problem, WINDOW_REMEDIES)
}
