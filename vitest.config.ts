import { defineConfig } from 'vitest/config'

const ALL = ['src/**/*.test.ts', 'test/**/*.test.ts']
// These replace modules or variables, or need threads to end. The others share their process's copy of the core, and its threads.
const ISOLATED = [
  'test/desktop/*.test.ts',
  'test/hosts.test.ts',
  'src/main/cli/secrets.test.ts',
  'test/agents/linked-program.test.ts',
  'test/faults/crashed-page.test.ts',
  'test/coding/isolation.test.ts',
  'test/install/archive.test.ts',
  'test/briefs/presentation.test.ts',
]

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'shared',
          include: ALL,
          exclude: [...ISOLATED, 'test/peers/**'],
          isolate: false,
          setupFiles: ['test/support/reused-threads.ts'],
        },
      },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
    setupFiles: ['test/support/setup.ts'],
    // So that the built main meets the fake Electron.
    server: { deps: { inline: [/out\/main\/index\.js/] } },
    // One more than a small machine has cores, since many tests wait on a sandbox or a timer.
    maxWorkers: 3,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
