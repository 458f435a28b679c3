import type { MethodName, Output, Params } from '#shared/api/index.ts'
import type { RecordKind } from '../chain/record.ts'
import type { JobKind } from '../jobs/job.ts'
import type { Context } from './context.ts'

export type Handler<M extends MethodName> = (
  context: Context,
  params: Params<M>,
) => Output<M> | Promise<Output<M>>

/** All that one folder adds to the core. `app/features.ts` lists each once. */
export interface Feature {
  /** Each is a handler on the main thread, or is wholly a job. */
  methods: { [M in MethodName]?: Handler<M> | JobKind<Params<M>, Output<M>> }
  /** The jobs that its handlers start, by a name that no other job has. */
  jobs?: Record<string, JobKind>
  /** Its tables whose rows go on a chain. */
  records?: RecordKind[]
}
