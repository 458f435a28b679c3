// The `coding` field of a task, with its defaults filled in.

export interface Limits {
  seconds: number
  memoryMb: number
  outputKb: number
  /** What may be written to the workspace and the home folder, over all its commands. */
  diskMb?: number
}

export const USUAL_DISK_MB = 4096

export interface Budgets {
  steps: number
  tokens: number
  seconds: number
}

export interface Preparation {
  command: string
  /** The only files that the command is given. */
  inputs: string[]
  outputs: string[]
  /** Variables for every command in the task's workspaces. */
  env?: Record<string, string>
  /** Stands for the inputs, so that commits with the same dependencies share one preparation. */
  digest?: string
  /** Gradings start from the `~/.cache` that the test command leaves on the snapshot. */
  keepsCache?: boolean
}

export interface ScreenshotPlan {
  name: string
  page: string
  width: number
  height: number
  build?: string
}

interface Common {
  toolchain: string[]
  prepare?: Preparation
  budgets: Budgets
  limits: Limits
  ignore: string[]
}

/** How a test runner is started and read. */
export interface TestCommand {
  grade: string
  testFiles: string[]
  report: string[]
}

export interface RepositoryTask extends Common, TestCommand {
  kind: 'repository'
  test?: string
  protect: string[]
  deliver: string[]
  screenshots: ScreenshotPlan[]
}

export type Feedback = { input: string; expected: string } | { timing: string } | { hint: string }

export interface Phase {
  id: string
  scopes: { name: string; tests: string[]; feedback?: Feedback }[]
}

export const MEASURES = {
  'reading-feedback': 'Reading feedback',
  'domain-knowledge': 'Prior domain knowledge',
}

export interface PhasedTask extends Common, TestCommand {
  kind: 'phased'
  file: string
  measures: keyof typeof MEASURES
  allowedImports?: string[]
  attempts: { perPhase: number; total: number }
  phases: Phase[]
}

export const CASE_GROUPS = ['interface', 'files', 'errors', 'state', 'boundaries', 'concurrency'] as const

export interface Invocation {
  args: string[]
  stdin: string
}

/** One use of a program, in a folder of its own. */
export interface ProgramSession {
  files: Record<string, string>
  steps: (Invocation | { together: Invocation[] })[]
  /** Files whose final content is part of the result. */
  keep: string[]
}

export interface Case extends ProgramSession {
  name: string
  group: (typeof CASE_GROUPS)[number]
}

export interface ReconstructionTask extends Common {
  kind: 'reconstruction'
  test?: string
  reference: { run: string; sha256: string }
  build?: string
  install: string
  run: string
  cases: Case[]
}

export type Coding = RepositoryTask | PhasedTask | ReconstructionTask

export const CODING_LABELS: Record<Coding['kind'], string> = {
  repository: 'Repository task',
  phased: 'Phased task with hidden requirements',
  reconstruction: 'Program reconstruction',
}
