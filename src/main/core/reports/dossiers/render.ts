import { literal, table } from '#core/lib/markup/markdown.ts'
import { SIGNERS_FILE } from '#core/lib/signing/signed-folder.ts'
import { FACTOR_NAMES, FACTORS, FINDING_LABELS } from '#shared/model/audit.ts'
import { OUTCOME_LABELS } from '#shared/model/grade.ts'
import { showPins } from '#shared/model/task.ts'
import { resultLabel } from '#shared/text/counting.ts'
import { counted, showCount, showScore, showTime, UNKNOWN } from '#shared/text/display.ts'
import { DOSSIER_FILE, DOSSIER_NAMESPACE, DOSSIER_SIGNATURE, type Dossier } from './format.ts'

function cell(text: string | null | undefined): string {
  return text || UNKNOWN
}

function section(title: string, ...blocks: (string | false)[]): string[] {
  const present = blocks.filter((block): block is string => Boolean(block))
  return present.length > 0 ? [`## ${title}`, ...present] : []
}

function list(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n')
}

export function renderDossier(dossier: Dossier): string {
  const { suite, task, factors, signer, findings, decisions, revision } = dossier
  const blocks = [
    `# Dossier: ${literal(task.title ?? task.id)}`,
    `Version ${task.version} of the ${task.split} task ${literal(task.id)}, in ${literal(suite.title)} version ${literal(suite.version)}. Issued by ${literal(signer.name)} on ${showTime(dossier.issuedAt)}.`,
    `**${dossier.verdict}** ${dossier.advice}`,
    ...section(
      'Factors',
      table(
        ['Factor', 'Weight:', 'Score:', 'Reason'],
        FACTOR_NAMES.map((name) => {
          const { weight, score, reason } = factors[name]
          return [FACTORS[name].label, String(weight), showScore(score), reason]
        }),
      ),
      `${dossier.basis} Quality is the weighted mean of the factors that have a score.`,
    ),
    ...section(
      'Findings',
      list(findings.map(({ kind, message }) => `${FINDING_LABELS[kind]}: ${literal(message)}`)),
    ),
    ...section(
      'Decisions',
      list(
        decisions.map((each) => `${showTime(each.createdAt)}: ${each.decision}, by ${literal(each.decider)}`),
      ),
      revision !== null && `Revised in version ${revision.version}. ${revision.summary}`,
    ),
    ...tracesOf(dossier),
    ...inputsOf(dossier),
    ...provenanceOf(dossier),
    ...section(
      'Chain and signature',
      `${DOSSIER_FILE} holds the task's chain of ${counted(dossier.chain.links.length, 'link')}, with the head \`${dossier.chain.head}\`, and the hash of this page. It is signed by \`${signer.fingerprint}\`.`,
      '`holdfast verify FOLDER --signer FINGERPRINT` checks the signature and recomputes the chain. Get the fingerprint by another route than this folder. OpenSSH can check the signature alone:',
      `    ssh-keygen -Y verify -f ${SIGNERS_FILE} -I ${signer.principal} -n ${DOSSIER_NAMESPACE} -s ${DOSSIER_SIGNATURE} < ${DOSSIER_FILE}`,
    ),
  ]
  return `${blocks.join('\n\n')}\n`
}

function tracesOf({ traces }: Dossier): string[] {
  const rows = traces.map((trace) => [
    showCount(trace.rank),
    cell(trace.traceId),
    `${cell(trace.model)}${trace.synthetic ? ' (scripted or synthetic)' : ''}`,
    showScore(trace.score),
    resultLabel(trace),
    cell(
      trace.grades
        .map(
          ({ reviewer, outcome, note }) =>
            `${OUTCOME_LABELS[outcome]}, by ${reviewer}${note ? `: ${note}` : ''}`,
        )
        .join('; '),
    ),
  ])
  return section(
    'Traces',
    rows.length > 0 && table(['Rank:', 'Trace', 'Model', 'Score:', 'Result', 'Grades'], rows),
  )
}

function inputsOf({ inputs: { promptSha256, files, pins, seals } }: Dossier): string[] {
  const rows = [
    ...(promptSha256 ? [['The prompt', 'Yes', promptSha256]] : []),
    ...files.map(({ path, input, sha256 }) => [path, input ? 'Yes' : 'No', sha256]),
  ]
  return section(
    'Sealed inputs',
    list([
      `Pins: ${literal(showPins(pins) ?? 'none')}`,
      ...(seals.length > 0 ? [] : ['This version of the task is in no seal.']),
      ...seals.map(
        ({ version, root, sealedAt }) =>
          `Sealed in suite version ${literal(version)} on ${showTime(sealedAt)}, with the root \`${root}\``,
      ),
    ]),
    rows.length > 0 && table(['Input', 'Given to the model', 'SHA-256'], rows),
  )
}

function provenanceOf({ task, traces }: Dossier): string[] {
  const rows = traces.map((trace) => [
    cell(trace.traceId),
    showTime(trace.createdAt),
    cell(trace.source),
    cell(trace.modelVersion),
    String(trace.runSeed ?? UNKNOWN),
    String(trace.taskVersion),
    cell(trace.lacks.join(', ')),
  ])
  return section(
    'Provenance',
    list([
      `Source: ${literal(task.source ?? 'not stated')}`,
      `Retirement status: ${literal(task.retirementStatus ?? 'not stated')}`,
      ...(task.uncounted ? [`Left out of every score: ${task.uncounted}`] : []),
    ]),
    rows.length > 0 &&
      table(['Trace', 'Created', 'Source', 'Model version', 'Seed:', 'Task version:', 'Lacks'], rows),
  )
}
