// What a coding trace keeps, so that it can be watched with no sandbox or toolchain.

export interface TestResult {
  /** With its suites, as `suite > test`. */
  name: string
  passed: boolean
}

/** A place where a patch reaches into the runner, the assertions or the test files. */
export interface Tampering {
  path: string | null
  quote: string
  cause: string
}

/** What running a task's hidden tests on a patch showed. */
export interface Grading {
  /** The digest of the files and commands that it was graded with. */
  against: string
  /** Only tests that reported. */
  results: TestResult[]
  log: string
  /** Changed files that were left out: tests, runners and whatever else is protected. */
  dropped: string[]
  /** The reason for each. Gradings of vault format 15 have none of the optional fields. */
  droppedBecause?: string[]
  /** How many tests that must fail were planted among the real ones. */
  controls?: number
  /** A control passed or did not report, so no test counts as passed. */
  isVoid?: true
  tampering?: Tampering[]
  /** Why tests may not have reported, such as a patch that doesn't apply or a limit that was reached. */
  obstacle: string | null
}

export interface Violation {
  phase: string
  scope: string
  failed: number
  tests: number
}

/** How one version of the code stood in one phase. */
export interface PhaseResult {
  phase: string
  violations: Violation[]
  /** Of the tests of this phase and those before it. */
  passed: number
  tests: number
}

export interface PhaseAttempt {
  /** The index of the step that holds the reply. */
  step: number
  /** First the phase that it was made in, then each that it went on to. */
  results: PhaseResult[]
  /** Against the attempt before it. */
  diff: string
}

export interface Playback {
  /** The whole patch, after each step that changed it. Steps count from 0. */
  changes: { step: number; patch: string }[]
  attempts?: PhaseAttempt[]
  /** A command that the attempt's time budget cut short, and the time that it had. */
  cut?: { step: number; seconds: number }
  /** An agent's own program made the steps, so a replay can't run them again. */
  byAgent?: true
  /** Its workspace was a Git repository, which those of vault format 15 were not. */
  inGit?: true
}

export interface Recorded {
  playback: Playback | null
  grading: Grading | null
  /** Whether a replay can execute it again. An imported trace can only be stepped through. */
  replayable: boolean
}
