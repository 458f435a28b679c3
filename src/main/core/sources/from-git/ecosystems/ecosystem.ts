import { parse } from 'smol-toml'
import { decodeText } from '#core/lib/documents/decode.ts'
import type { Tree } from '#core/lib/patches/tree.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { HoldfastError, messageOf } from '#shared/api/result.ts'
import type { Limits, Preparation } from '#shared/model/coding.ts'
import { excerpt } from '#shared/text/display.ts'

/** How a project's tests are installed and run. */
export interface Environment {
  /** What its developers type. */
  test: string
  toolchain: string[]
  prepare?: Preparation
  /** What installing the project would generate, which goes into the snapshot. */
  generated?: Tree
  ignore?: string[]
  limits?: Partial<Limits>
  warnings?: string[]
}

export interface Ecosystem {
  name: string
  /** Whether a test command is one of its own. */
  commands: RegExp
  isIn(tree: Tree): boolean
  /** The files that state the project's dependencies. */
  isManifest(path: string): boolean
  /** Differs between two trees if they need different packages. */
  dependencies(tree: Tree): string
  environment(tree: Tree, about: { version: string }): Environment
  /** A typed command, as it must be written to run in that environment. */
  fitted?(typed: string): string
}

/** Where a preparation keeps what it installs, unless the ecosystem has a folder of its own. */
export const INSTALLED = '.holdfast-packages'

export function textAt(tree: Tree, path: string): string {
  return decodeText(tree.get(path)?.content ?? Buffer.alloc(0))
}

export function tomlAt(tree: Tree, path: string): Record<string, unknown> {
  try {
    return parse(textAt(tree, path))
  } catch (error) {
    throw new HoldfastError(
      'bad-input',
      `The commit's ${path} is not valid TOML: ${excerpt(messageOf(error), 200)}`,
    )
  }
}

/** Not those of examples and fixtures, which are no part of the build. */
export function pathsNamed(tree: Tree, name: string): string[] {
  return [...tree.keys()].filter(
    (path) =>
      (path === name || path.endsWith(`/${name}`)) &&
      !/(^|\/)(node_modules|fixtures?|testdata|resources)\//.test(path),
  )
}

export function digestOf(dependencies: string): string {
  return sha256(dependencies).slice(0, 32)
}
