import { statSync } from 'node:fs'
import { dirname } from 'node:path'
import type { briefMethods } from '#shared/api/briefs.ts'
import type { Handlers } from '../context.ts'
import { resolvePath } from '../paths.ts'
import { verifyBrief } from './verify.ts'

export const briefHandlers: Handlers<typeof briefMethods> = {
  'briefs.preview': ({ runJob }, params) => runJob('previewBrief', params),

  'briefs.issue': ({ runJob }, params) => runJob('issueBrief', params),

  'briefs.verify'(_, { path, signer }) {
    const target = resolvePath(path)
    return verifyBrief(statSync(target).isDirectory() ? target : dirname(target), signer)
  },
}
