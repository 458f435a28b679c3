import * as fc from 'fast-check'
import { afterEach } from 'vitest'
import { cleanUp } from './scratch.ts'

fc.configureGlobal({ seed: 20_261_225, numRuns: 100 })
afterEach(cleanUp)
