import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { endpointOf, isOffline, keyObstacle, OFFLINE, requireProvider } from './store.ts'
import { createClient } from './wire/client.ts'

/** Fetches the model list. No prompt is sent. */
export async function testConnection(
  job: Job,
  { name }: Params<'providers.test'>,
): Promise<{ models: string[] }> {
  const { db } = job.vault
  const provider = requireProvider(db, name)
  const obstacle = isOffline(db) ? OFFLINE : keyObstacle(provider)
  if (obstacle) throw new HoldfastError('blocked', obstacle)
  const client = createClient(endpointOf(db, provider, 1))
  try {
    return { models: await client.listModels(job.signal) }
  } finally {
    await client.close()
  }
}
