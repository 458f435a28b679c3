import { parentPort } from 'node:worker_threads'
import { CATALOGUE } from '#core/app/features.ts'
import { serve } from '#core/storage/jobs/serve.ts'
import type { ThreadOrder } from '#core/storage/jobs/threads.ts'

parentPort?.on('message', ({ port, id, order }: ThreadOrder) => void serve(CATALOGUE, port, id, order))
