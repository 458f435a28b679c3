import { posix } from 'node:path'
import { dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { isPlainPath, type Tree } from '#core/lib/patches/tree.ts'
import { shellWord } from '../../coding/shorten.ts'
import { digestOf, type Ecosystem, INSTALLED, pathsNamed, tomlAt } from './ecosystem.ts'

const OF_DEPENDENCIES = /dependencies$|^(target|patch|features)$/

function dependencies(tree: Tree): string {
  const stated = pathsNamed(tree, 'Cargo.toml').map((path) => {
    const manifest = tomlAt(tree, path)
    return [...Object.entries(manifest), ...Object.entries(recordOf(manifest.workspace))].filter(([name]) =>
      OF_DEPENDENCIES.test(name),
    )
  })
  const locked = listOf(tomlAt(tree, 'Cargo.lock').package).filter((each) => dig(each, 'source'))
  return JSON.stringify([stated, locked])
}

/** Cargo reads no manifest whose targets are missing, so the preparation gets an empty file for each. */
function targetsOf(tree: Tree, manifests: string[]): string[] {
  return manifests.flatMap((path) => {
    const manifest = tomlAt(tree, path)
    const named = Object.entries({
      bin: 'src/bin',
      test: 'tests',
      bench: 'benches',
      example: 'examples',
    }).flatMap(([kind, folder]) =>
      listOf(manifest[kind]).map(
        (target) => textOf(dig(target, 'path')) ?? `${folder}/${dig(target, 'name')}.rs`,
      ),
    )
    const own = manifest.package ? [textOf(dig(manifest.lib, 'path')) ?? 'src/lib.rs', ...named] : []
    return own.map((target) => posix.join(posix.dirname(path), target)).filter(isPlainPath)
  })
}

export const cargo: Ecosystem = {
  name: 'Rust',
  commands: /\bcargo\b/,
  isIn: (tree) => tree.has('Cargo.toml'),
  isManifest: (path) => /(^|\/)Cargo\.(toml|lock)$/.test(path),
  dependencies,
  environment(tree) {
    const manifests = pathsNamed(tree, 'Cargo.toml')
    const isLocked = tree.has('Cargo.lock')
    const steps = [
      `for file in ${targetsOf(tree, manifests).map(shellWord).join(' ')}; do mkdir -p "$(dirname "$file")" && touch "$file"; done`,
      `mkdir -p ${INSTALLED}/cargo ${INSTALLED}/vendor && cd ${INSTALLED}`,
      `cargo vendor ${isLocked ? '--locked ' : ''}--versioned-dirs --manifest-path ../Cargo.toml vendor > cargo/config.toml`,
    ]
    return {
      test: 'cargo test --workspace --tests',
      toolchain: ['cargo', 'rustc'],
      ignore: isLocked ? ['/target/'] : ['/target/', '/Cargo.lock'],
      prepare: {
        command: steps.join(' && '),
        inputs: [...manifests, ...(isLocked ? ['Cargo.lock'] : [])],
        outputs: [INSTALLED],
        env: {
          CARGO_HOME: `{dependencies}/${INSTALLED}/cargo`,
          CARGO_NET_OFFLINE: 'true',
          CARGO_TARGET_DIR: '{home}/.cache/target',
          CARGO_INCREMENTAL: '0',
          CARGO_PROFILE_DEV_DEBUG: '0',
        },
        digest: digestOf(dependencies(tree)),
        keepsCache: true,
      },
    }
  },
}
