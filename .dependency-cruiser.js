// Which code may import which. `npm run lint` enforces it, for type imports and lazy imports too.

/** The core's areas, lowest first, and each area's folders, lowest first. Code imports only from what comes earlier. */
const CORE = {
  lib: 'errors concurrency statistics markup files documents tables patches test-reports signing sandbox',
  storage: 'database chain vault jobs features',
  benchmark: 'tasks traces scoring holdouts seals search suites imports erasure',
  sources: 'importers providers coding revisions acceptance from-git task-lists agents runs',
  review: 'grades notes traces findings queues desk imports teams',
  reports: 'analysis findings controls audit briefs dossiers challenges verify site exports',
  app: 'unlocking machine upkeep rollover demo',
}
const SHARED = 'model api text charts'

const inCore = (path) => `^src/main/core/${path}/`
const areas = Object.keys(CORE)

const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

function inOrder(name, paths) {
  return paths.slice(0, -1).map((path, index) => forbid(name, { path }, { path: paths.slice(index + 1) }))
}

function foldersOf(parent, names) {
  const paths = names.split(' ').map((folder) => `${parent}${folder}/`)
  return [
    ...inOrder('a-folder-imports-only-earlier-folders', paths),
    forbid('a-new-folder-needs-its-place-in-the-order', {}, { path: `${parent}[^/]+/`, pathNot: paths }),
  ]
}

const ELECTRON = '(^|node_modules/)electron(/|$)'
const HOST_ENTRIES = [
  'app/create-core.ts',
  'storage/features/ports.ts',
  'storage/vault/derive-key.ts',
  'lib/',
].map((path) => `^src/main/core/${path}`)

export default {
  forbidden: [
    forbid('no-circle', {}, { circular: true }),
    forbid('every-import-resolves', {}, { couldNotResolve: true, pathNot: ['\\?worker$', '^hast$'] }),
    ...inOrder('an-area-imports-only-lower-areas', areas.map(inCore)),
    forbid('the-core-has-only-its-areas', {}, { path: '^src/main/core/', pathNot: areas.map(inCore) }),
    ...areas.flatMap((area) => foldersOf(inCore(area), CORE[area])),
    forbid(
      'no-feature-imports-the-registry',
      { path: inCore('app/[^/]+') },
      { path: '^src/main/core/app/[^/]+$' },
    ),
    ...foldersOf('^src/shared/', SHARED),
    forbid(
      'shared-runs-everywhere',
      { path: '^src/shared/' },
      { pathNot: ['^src/shared/', 'node_modules/(zod|diff|@observablehq/plot)/'] },
    ),
    forbid(
      'the-core-knows-no-host',
      { path: '^src/main/core/' },
      { path: ['^src/(?!main/core/|shared/)', ELECTRON] },
    ),
    forbid(
      'a-host-goes-through-createCore',
      { path: '^src/main/(desktop|browser|cli)/' },
      { path: ['^src/main/core/', 'better-sqlite3', '^src/renderer/'], pathNot: HOST_ENTRIES },
    ),
    forbid(
      'only-the-desktop-host-needs-electron',
      { path: '^src/main/(browser|cli)/' },
      { path: ['^src/main/desktop/', ELECTRON] },
    ),
    forbid(
      'the-desktop-host-is-only-wiring',
      { path: '^src/main/desktop/' },
      { path: '^src/main/(browser|cli)/' },
    ),
    forbid('a-page-has-no-node', { path: '^src/(preload|renderer)/' }, { dependencyTypes: ['core'] }),
    forbid('the-preload-stands-alone', { path: '^src/preload/' }, { path: '^src/(main|renderer)/' }),
    forbid(
      'the-renderer-goes-through-its-client',
      { path: '^src/renderer/' },
      { path: ['^src/(main|preload)/', ELECTRON] },
    ),
  ],
  options: {
    // It sees type imports, and needs none of TypeScript's own API.
    parser: 'swc',
    exclude: '\\.test\\.ts$',
    doNotFollow: 'node_modules',
    skipAnalysisNotInRules: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
}
