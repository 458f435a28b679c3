import { parentPort } from 'node:worker_threads'
import { serve } from './core/jobs/serve.ts'
import type { Assignment } from './core/jobs/threads.ts'

parentPort?.on('message', ({ port, id, order }: Assignment) => void serve(port, id, order))
