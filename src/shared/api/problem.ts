/** What the user can do about a problem. The core names no flag and no field, so each host words it for itself. */
export type Remedy =
  | {
      code:
        | 'choose-scorer'
        | 'name-model'
        | 'name-test-command'
        | 'name-clone'
        | 'approve-install'
        | 'fill-in-model'
        | 'choose-sheet'
        | 'choose-date-order'
        | 'choose-score-scale'
        | 'replace-or-add'
        | 'add-equal-rows'
        | 'name-run-model'
        | 'name-result-columns'
        | 'name-task-list-columns'
        | 'read-column-as-another'
        | 'give-prompt-template'
        | 'choose-check'
        | 'withdraw-anyway'
        | 'name-recipient'
        | 'name-dossier-recipient'
        | 'consent-to-holdouts'
        | 'include-holdouts'
        | 'send-earlier-fixes'
        | 'send-imported-notes'
        | 'give-key-and-brief'
        | 'confirm-signer'
        | 'open-pack'
        | 'enrol-owner'
        | 'add-provider'
        | 'allow-holdouts'
        | 'set-prices'
        | 'go-online'
        | 'add-agent'
        | 'approve-agent'
        | 'write-seal-elsewhere'
        | 'check-vault'
    }
  | { code: 'name-task-column'; header: string }
  | { code: 'take-up-agent-version'; agent: string }
  | { code: 'prepare-suite'; suite: string }

/** `message` says what happened and where, in words that hold for every host. */
export interface Problem {
  message: string
  remedy?: Remedy
}

/** A host's words for every remedy. */
export type RemedyWords = {
  [Code in Remedy['code']]: string | ((remedy: Extract<Remedy, { code: Code }>) => string)
}

export function asProblem(said: string | Problem): Problem {
  return typeof said === 'string' ? { message: said } : said
}

export function wordProblem({ message, remedy }: Problem, words: RemedyWords): string {
  if (!remedy) return message
  const advice = words[remedy.code]
  return `${message} ${typeof advice === 'string' ? advice : advice(remedy as never)}`
}

/** Each message once, in the order in which it first came. */
export function distinctProblems(said: (string | Problem)[]): Problem[] {
  return [...new Map(said.map(asProblem).map((each) => [each.message, each])).values()]
}
