import { parentPort, workerData } from 'node:worker_threads'
import { serve } from './core/jobs/serve.ts'

if (parentPort) void serve(parentPort, workerData.id, workerData.order)
