import { z } from 'zod'
import { AGENT_TEMPLATE_NAMES } from '../model/agent-templates.ts'
import { job, label, path, suiteId, takes, text } from './method.ts'

/** A vendor's own program, which works on a task in place of Holdfast's tools. */
export interface Agent {
  name: string
  version: string
  /** Counts from 1, and rises when a version that has results is set up differently. */
  edition: number
  command: string
  /** Prints the version. `null` where the user stated it. */
  versionCommand: string | null
  /** What it may call, as PROVIDER/MODEL. */
  models: string[]
  /** Programs that the sandbox must show, beside the first word of each command. */
  programs: string[]
  /** Files and folders that it may read. */
  reads: string[]
  attemptCapUsd: number | null
}

const command = text
  .trim()
  .min(1, 'must not be empty')
  .max(20_000)
  .refine((value) => !value.includes('\0'), 'must not hold a NUL character')

export const agentMethods = {
  'agents.list': takes({}).returns<Agent[]>(),
  /** A template fills in what is left out. The program is asked for its version, in the sandbox. */
  'agents.save': takes({
    name: suiteId,
    template: z.enum(AGENT_TEMPLATE_NAMES).optional(),
    command: command.optional(),
    versionCommand: command.optional(),
    version: z
      .string()
      .regex(/^\w[\w.-]{0,59}$/, 'must hold only letters, digits, dots and dashes')
      .optional(),
    models: z.array(label).min(1, 'must name at least one, as PROVIDER/MODEL').max(50),
    programs: z
      .array(z.string().regex(/^\w[\w.+-]*$/, "must be a program's name on the PATH"))
      .max(50)
      .default([]),
    reads: z.array(path).max(50).default([]),
    attemptCapUsd: z.number().positive().nullable().default(null),
    job,
  }).returns<Agent>(),
  /** Starts its program again, and takes up the version that it now has. */
  'agents.check': takes({ name: suiteId, job }).returns<Agent>(),
  'agents.remove': takes({ name: suiteId }).returns<null>(),
}
