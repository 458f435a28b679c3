import { isPlainPath, type Tree, textEntry } from '#core/lib/patches/tree.ts'
import { resolveToolchain } from '#core/lib/sandbox/toolchain.ts'
import { shellWord } from '../../coding/shorten.ts'
import { type Ecosystem, INSTALLED, textAt } from './ecosystem.ts'
import { isPythonManifest, type PythonProject, pythonProjectIn } from './python-project.ts'

const OWN = '.holdfast'
// Not the newest first, for which packages most often lack wheels.
const MINOR_VERSIONS = [12, 11, 13, 10, 14, 9, 15, 8]

/** The interpreter that the project names, or else one that it allows and that this machine has. */
function interpreterFor(tree: Tree, { python: allowed }: PythonProject): string {
  const isAllowed = (minor: number): boolean =>
    [...allowed.matchAll(/([<>=!~^]+)\s*3\.(\d+)(\.[1-9])?/g)].every(([, operator = '', stated, patch]) => {
      const order = minor - Number(stated)
      return (
        {
          '<': order < (patch ? 1 : 0),
          '<=': order <= 0,
          '==': order === 0,
          '!=': order !== 0 || patch !== undefined,
        }[operator] ?? order >= 0
      )
    })
  const pinned = /^3\.(\d+)/.exec(textAt(tree, '.python-version'))?.[1]
  const names = [...(pinned ? [Number(pinned)] : []), ...MINOR_VERSIONS]
    .filter(isAllowed)
    .map((minor) => `python3.${minor}`)
  return names.find(isInstalled) ?? names[0] ?? 'python3'
}

const installed = new Map<string, boolean>()

function isInstalled(name: string): boolean {
  if (!installed.has(name)) installed.set(name, resolveToolchain([name]).missing.length === 0)
  return installed.get(name) as boolean
}

/** What an editable installation would leave: the package's metadata, its commands and its version file. */
function generatedFor(tree: Tree, { name, entryPoints, versionFile }: PythonProject, version: string): Tree {
  const info = `${OWN}/site/${name.replace(/[^\w]+/g, '_')}-${version}.dist-info`
  const groups = Object.entries(entryPoints).map(([group, lines]) => `[${group}]\n${lines.join('\n')}\n`)
  const files: Tree = new Map([
    [`${info}/METADATA`, textEntry(`Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`)],
    [`${info}/entry_points.txt`, textEntry(groups.join('\n'))],
  ])
  for (const line of entryPoints.console_scripts ?? []) {
    const [, command, module, call = ''] = /^([\w.-]+)\s*=\s*([\w.]+):([\w.]+)/.exec(line) ?? []
    const script = `#!/usr/bin/env python3\nimport sys\nfrom ${module} import ${call.split('.')[0]}\nsys.exit(${call}())\n`
    if (command) files.set(`${OWN}/bin/${command}`, textEntry(script, true))
  }
  if (versionFile && isPlainPath(versionFile) && !tree.has(versionFile)) {
    const numbers = version.match(/\d+/g)?.slice(0, 3).map(Number).join(', ')
    files.set(
      versionFile,
      textEntry(`__version__ = version = "${version}"\n__version_tuple__ = version_tuple = (${numbers},)\n`),
    )
  }
  return files
}

export const python: Ecosystem = {
  name: 'Python',
  commands: /\b(py\.?test|python[\d.]*)\b/,
  isIn: (tree) =>
    ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt'].some((path) => tree.has(path)) &&
    tree.keys().some((path) => path.endsWith('.py') && /test/.test(path)),
  isManifest: isPythonManifest,
  dependencies(tree) {
    const { requirements, pins } = pythonProjectIn(tree)
    return JSON.stringify([requirements, pins])
  },
  fitted: (typed) =>
    typed.replace(
      /(?<=^|&& )(?:(?:uv|poetry|pdm) run )?(?:python[\d.]* -m )?py\.?test\b/g,
      'python3 -m pytest',
    ),
  environment(tree, about) {
    const project = pythonProjectIn(tree)
    const interpreter = interpreterFor(tree, project)
    const version = /^\d[\w.+]*$/.test(project.version ?? '') ? (project.version as string) : about.version
    const hasUv = isInstalled('uv')
    const uv = `${hasUv ? '' : '~/uv/bin/'}uv --quiet --no-config`
    const steps = [
      ...(hasUv ? [] : [`${interpreter} -m pip install --quiet --target ~/uv uv`]),
      `${uv} venv --relocatable --python ${interpreter} ${INSTALLED}`,
      `printf '%s\\n' ${['', ...project.pins].map(shellWord).join(' ')} > pins.txt`,
      `${uv} pip install --compile-bytecode --python ${INSTALLED} --constraint pins.txt ${project.requirements.map(shellWord).join(' ')}`,
    ]
    const sources = ['src', 'lib', 'python'].filter(
      (folder) =>
        !tree.has(`${folder}/__init__.py`) &&
        tree.keys().some((path) => path.startsWith(`${folder}/`) && path.endsWith('.py')),
    )
    return {
      test: 'python3 -m pytest',
      toolchain: [interpreter],
      generated: generatedFor(tree, project, version),
      prepare: {
        command: steps.join(' && '),
        inputs: [],
        outputs: [INSTALLED],
        env: {
          // Benchmarks then run once each, as tests.
          ...(project.requirements.some((each) => /^pytest[-_]benchmark/.test(each)) && {
            PYTEST_ADDOPTS: '--benchmark-disable',
          }),
          VIRTUAL_ENV: `{dependencies}/${INSTALLED}`,
          PATH: `{workspace}/${OWN}/bin:{dependencies}/${INSTALLED}/bin:{path}`,
          PYTHONPATH: [...sources.map((folder) => `/${folder}`), '', `/${OWN}/site`]
            .map((each) => `{workspace}${each}`)
            .join(':'),
        },
      },
      ignore: ['*.egg-info/', '.hypothesis/', '.benchmarks/', '.coverage.*', 'coverage.xml', 'htmlcov/'],
    }
  },
}
