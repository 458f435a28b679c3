import type { Tree } from '#core/lib/patches/tree.ts'
import { digestOf, type Ecosystem, INSTALLED, textAt } from './ecosystem.ts'

const dependencies = (tree: Tree): string => textAt(tree, 'go.mod') + textAt(tree, 'go.sum')
const isManifest = (path: string): boolean => /(^|\/)go\.(mod|sum|work|work\.sum)$/.test(path)

export const go: Ecosystem = {
  name: 'Go',
  commands: /\bgo test\b/,
  isIn: (tree) => tree.has('go.mod'),
  isManifest,
  dependencies,
  environment: (tree) => ({
    test: 'go test ./...',
    toolchain: ['go'],
    // Its report takes a kilobyte for each subtest.
    limits: { outputKb: 65_536 },
    prepare: {
      command: `mkdir ${INSTALLED} && cp go.mod ${INSTALLED} && GOMODCACHE="$PWD/${INSTALLED}/go" GOTOOLCHAIN=local go mod download -modcacherw`,
      inputs: [...tree.keys()].filter(isManifest),
      outputs: [INSTALLED],
      env: {
        GOMODCACHE: `{dependencies}/${INSTALLED}/go`,
        GOPROXY: 'off',
        GOTOOLCHAIN: 'local',
        GOFLAGS: '-buildvcs=false -vet=off',
      },
      digest: digestOf(dependencies(tree)),
      keepsCache: true,
    },
  }),
}
