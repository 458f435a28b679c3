import { z } from 'zod'
import { isPlainPath } from '#core/lib/patches/tree.ts'
import { CASE_GROUPS, USUAL_DISK_MB } from '#shared/model/coding.ts'
import { filled, written } from '../scoring/check-type.ts'

const text = written.refine((value) => !value.includes('\0'), 'must not hold a NUL character')
const command = text.refine((value) => value.trim() !== '', 'must not be empty')
const path = filled.refine(isPlainPath, 'must be a relative path with forward slashes, and without . or ..')
const patterns = z.array(filled).max(1000).default([])
const upTo = (most: number, usual: number): z.ZodDefault<z.ZodNumber> =>
  z.number().positive().max(most).default(usual)
const count = (most: number, usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().positive().max(most).default(usual)

const common = {
  toolchain: z
    .array(z.string().regex(/^[\w+][\w.+-]*$/, "must be a program's name, without a folder"))
    .max(50)
    .default([])
    .describe('Programs that the commands need, beyond the first word of each'),
  prepare: z
    .strictObject({
      command,
      inputs: z.array(path).describe('The lockfile and manifests: the only files that it is given'),
      outputs: z.array(path).min(1).describe('The folders that it makes, such as node_modules'),
      env: z
        .record(z.string().regex(/^[A-Za-z_]\w*$/), text)
        .optional()
        .describe(
          'Variables for every later command, in which {workspace}, {dependencies}, {home} and {path} stand for those places',
        ),
      digest: filled
        .optional()
        .describe('Tasks with the same command and digest share one preparation, whatever their inputs'),
      keepsCache: z
        .boolean()
        .optional()
        .describe('Gradings start from the ~/.cache that the test command leaves on the snapshot'),
    })
    .optional()
    .describe('Runs once, with the network, when the custodian approves it'),
  budgets: z
    .strictObject({ steps: count(1000, 40), tokens: count(1e9, 500_000), seconds: upTo(86_400, 900) })
    .prefault({}),
  limits: z
    .strictObject({
      seconds: upTo(86_400, 120),
      memoryMb: count(2 ** 20, 2048),
      outputKb: count(65_536, 4096),
      diskMb: z
        .int()
        .positive()
        .max(2 ** 20)
        .optional()
        .describe(`What may be written to a workspace; ${USUAL_DISK_MB} unless it is given`),
    })
    .prefault({})
    .describe('For each command'),
  ignore: patterns.describe('Paths left out of the patch'),
}

const test = command.optional().describe('The command that the model is told to try its work with')
const testCommand = {
  grade: command.describe('Runs the tests at grading; once for each of testFiles if it holds {file}'),
  testFiles: patterns,
  report: z
    .union([z.array(filled), filled.transform((one) => [one])], {
      error: 'must be a path or a list of paths',
    })
    .default([])
    .describe('JUnit XML or TAP files. Without it, standard output is read'),
}

const repository = z.strictObject({
  kind: z.literal('repository'),
  test,
  ...testCommand,
  protect: patterns.describe('More paths whose changes are dropped at grading'),
  deliver: patterns.describe('Protected paths that the model is asked to write'),
  screenshots: z
    .array(
      z.strictObject({
        name: filled,
        page: command,
        width: count(4000, 1280),
        height: count(4000, 800),
        build: command.optional(),
      }),
    )
    .max(20)
    .default([]),
  ...common,
})

const feedback = z.union(
  [
    z.strictObject({ input: filled, expected: written }),
    z.strictObject({ timing: filled }),
    z.strictObject({ hint: filled }),
  ],
  { error: 'must have input and expected, or timing, or hint' },
)
const scope = z.strictObject({ name: filled, tests: z.array(filled).min(1), feedback: feedback.optional() })

const phased = z.strictObject({
  kind: z.literal('phased'),
  file: path.describe("Where the model's code is put"),
  measures: z.enum(['reading-feedback', 'domain-knowledge']),
  allowedImports: z.array(filled).optional(),
  attempts: z.strictObject({ perPhase: count(100, 3), total: count(1000, 12) }).prefault({}),
  ...testCommand,
  phases: z
    .array(z.strictObject({ id: filled, scopes: z.array(scope).min(1) }))
    .min(1)
    .max(100),
  ...common,
})

const invocation = z.strictObject({
  args: z.array(text).max(1000).default([]),
  stdin: written.default(''),
})

const aCase = z.strictObject({
  name: filled,
  group: z.enum(CASE_GROUPS),
  files: z.record(path, written).default({}),
  steps: z
    .array(
      z.union([invocation, z.strictObject({ together: z.array(invocation).min(2).max(64) })], {
        error: 'must have args and stdin, or together',
      }),
    )
    .min(1)
    .max(100),
  keep: z.array(path).default([]).describe('Files whose final content is compared'),
})

const reconstruction = z.strictObject({
  kind: z.literal('reconstruction'),
  test,
  reference: z.strictObject({
    run: command.describe('Starts the black box, whose files are in $REFERENCE'),
    sha256: written.describe('Locks the folder reference/'),
  }),
  build: command.optional(),
  install: command.describe('Puts the built submission in $PREFIX'),
  run: command.describe('Starts the installed submission'),
  cases: z.array(aCase).min(1).max(5000),
  ...common,
})

export const codingSchema = z.discriminatedUnion('kind', [repository, phased, reconstruction], {
  error: 'must be one of: repository, phased, reconstruction',
})
