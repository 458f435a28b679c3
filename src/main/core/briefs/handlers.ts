import { statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { briefMethods } from '#shared/api/briefs.ts'
import type { Handlers } from '../context.ts'
import { dossierAt, verifyDossier } from '../dossiers/verify.ts'
import { resolvePath } from '../paths.ts'
import { verifySealed } from '../seals/verify.ts'
import { BRIEF_FILE } from './manifest.ts'
import { verifyBrief } from './verify.ts'

export const briefHandlers: Handlers<typeof briefMethods> = {
  'briefs.preview': ({ runJob }, params) => runJob('previewBrief', params),

  'briefs.issue': ({ runJob }, params) => runJob('issueBrief', params),

  'briefs.verify'(_, { path, signer, seal }) {
    const target = resolvePath(path)
    const dossier = dossierAt(target)
    if (dossier) return verifyDossier(dossier, signer, seal)
    const folder = statSync(target).isDirectory()
      ? target
      : basename(target).startsWith(BRIEF_FILE) && dirname(target)
    const heldSeal = seal && resolvePath(seal)
    return folder ? verifyBrief(folder, signer, heldSeal) : verifySealed(target, signer, heldSeal)
  },
}
