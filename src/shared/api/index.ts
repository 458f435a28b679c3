import type { z } from 'zod'
import { agentMethods } from './agents.ts'
import { appMethods } from './app.ts'
import { auditMethods } from './audit.ts'
import { briefMethods } from './briefs.ts'
import { codingMethods } from './coding.ts'
import { comparisonMethods } from './comparisons.ts'
import { exportMethods } from './exports.ts'
import { findingMethods } from './findings.ts'
import { importMethods } from './imports.ts'
import { placeMethods } from './places.ts'
import { providerMethods } from './providers.ts'
import { reviewMethods } from './review.ts'
import { rolloverMethods } from './rollover.ts'
import { runMethods } from './runs.ts'
import { searchMethods } from './search.ts'
import { suiteMethods } from './suites.ts'
import { taskMethods } from './tasks.ts'
import { teamMethods } from './teams.ts'
import { traceMethods } from './traces.ts'
import { upkeepMethods } from './upkeep.ts'
import { vaultMethods } from './vault.ts'

/** The whole contract between the core and its hosts. */
export const methods = {
  ...appMethods,
  ...vaultMethods,
  ...importMethods,
  ...suiteMethods,
  ...comparisonMethods,
  ...taskMethods,
  ...providerMethods,
  ...runMethods,
  ...traceMethods,
  ...codingMethods,
  ...reviewMethods,
  ...findingMethods,
  ...teamMethods,
  ...searchMethods,
  ...auditMethods,
  ...briefMethods,
  ...upkeepMethods,
  ...rolloverMethods,
  ...agentMethods,
  ...exportMethods,
  ...placeMethods,
}

export type MethodName = keyof typeof methods

/** What a caller sends. */
export type Input<M extends MethodName> = z.input<(typeof methods)[M]['input']>
/** What a handler receives, with defaults filled in. */
export type Params<M extends MethodName> = z.output<(typeof methods)[M]['input']>
export type Output<M extends MethodName> = Required<(typeof methods)[M]>['output']

export type Call = <M extends MethodName>(method: M, input: Input<M>) => Promise<Output<M>>
