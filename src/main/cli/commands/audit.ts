import { Argument, type Command } from 'commander'
import {
  DECISIONS,
  type DecisionKind,
  FACTOR_NAMES,
  FACTORS,
  FINDING_LABELS,
  type SuiteAudit,
  type TaskAuditDetail,
} from '#shared/model/audit.ts'
import { dossierSummary, showChange } from '#shared/text/audit-summaries.ts'
import { resultLabel } from '#shared/text/counting.ts'
import { showCount, showScore, showTime, UNKNOWN } from '#shared/text/display.ts'
import { type Cli, example } from '../cli.ts'
import { addProposalOptions, type ProposalOptions, startProposed, termsOf } from '../proposed-run.ts'
import { table } from '../terminal.ts'

export function addAuditCommands(program: Command, cli: Cli): void {
  program
    .command('audit')
    .description("rate each task's quality, and report what its traces show")
    .requiredOption('--suite <id>', 'the suite')
    .option('--task <id>', 'only this task, with its ranked traces, decisions, and before against after')
    .addHelpText(
      'after',
      example('audit --suite tool-failures', 'audit --suite tool-failures --task give-up'),
    )
    .action(async ({ suite, task }: { suite: string; task?: string }) => {
      await cli.unlock()
      await cli.call('holdouts.reveal', { suite, task })
      if (task === undefined) {
        const audit = await cli.callLong('audit.suite', { suite })
        return cli.report(audit, () => describeSuite(audit))
      }
      const audit = await cli.callLong('audit.task', { suite, task })
      cli.report({ tasks: [audit] }, () => describeTask(audit))
    })

  const tasks = program.commands.find((command) => command.name() === 'task') as Command

  tasks
    .command('decide <task>')
    .description('record a decision on a task, with its reason')
    .addArgument(new Argument('<decision>', 'to relabel or retire also changes the task').choices(DECISIONS))
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--reason <text>', 'why; it stays in the vault')
    .option('--difficulty <label>', 'the new label, to relabel')
    .addHelpText(
      'after',
      example('task decide give-up retire --reason "Every model passes" --suite tool-failures'),
    )
    .action(
      async (
        task: string,
        decision: DecisionKind,
        options: { suite: string; reason: string; difficulty?: string },
      ) => {
        await cli.unlock()
        const { version } = await cli.call('audit.decide', { task, decision, ...options })
        const next =
          decision === 'revise'
            ? ` Once it is edited: holdfast task rerun ${task} --suite ${options.suite}`
            : ''
        cli.report({ task, decision, version }, () => `Recorded the decision to ${decision} ${task}.${next}`)
      },
    )

  addProposalOptions(tasks.command('rerun <task>'))
    .description('run the three strongest models on a revised task; `audit --task` then compares')
    .option('--model <provider/model...>', 'these models instead; at least three')
    .addHelpText('after', example('task rerun give-up --suite tool-failures'))
    .action(async (task: string, { model: models, ...options }: ProposalOptions & { model?: string[] }) => {
      await cli.unlock()
      const { suite } = options
      const proposal = await cli.callLong('audit.planRerun', { ...termsOf(options), task, models })
      await startProposed(cli, suite, proposal)
      if (proposal.run === null || cli.options().json) return
      const audit = await cli.callLong('audit.task', { suite, task })
      cli.report(audit.revision, () => `\n${describeRevision(audit)}`)
    })

  tasks
    .command('dossier <task>')
    .description("write and sign a task's dossier, for `verify`")
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--out <dir>', 'a folder for the dossier alone')
    .option('--to <recipient>', "who will get a holdout's dossier; this is recorded as an exposure")
    .addHelpText('after', example('task dossier give-up --suite tool-failures --out give-up-dossier'))
    .action(async (task: string, options: { suite: string; out: string; to?: string }) => {
      await cli.unlock()
      const dossier = await cli.callLong('audit.dossier', { task, ...options })
      cli.report(dossier, () => dossierSummary(dossier))
    })
}

function describeSuite({ tasks, findings }: SuiteAudit): string {
  if (tasks.length === 0) return 'This suite has no tasks.'
  const rows = tasks.map(({ task, quality, measured, weakest, findings: own, decision }) => [
    task,
    showScore(quality),
    `${measured}%`,
    weakest ?? UNKNOWN,
    own.map(({ kind }) => kind).join(', '),
    decision ?? '',
  ])
  const lines = [
    ...tasks.flatMap(({ task, findings: own }) => own.map(({ message }) => `${task}: ${message}`)),
    ...findings.map(({ message }) => `Warning: ${message}`),
  ]
  return [table(['Task', 'Quality:', 'Measured:', 'Weakest', 'Findings', 'Decision'], rows), lines.join('\n')]
    .filter(Boolean)
    .join('\n\n')
}

function describeTask(audit: TaskAuditDetail): string {
  const { factors, findings, traces, decisions, uncounted } = audit
  return [
    `${audit.verdict}\n${audit.advice}`,
    uncounted && `Left out of every score: ${uncounted}.`,
    table(
      ['Factor', 'Weight:', 'Score:', 'Reason'],
      FACTOR_NAMES.map((name) => {
        const { weight, score, reason } = factors[name]
        return [FACTORS[name].label, String(weight), showScore(score), reason]
      }),
    ),
    [audit.basis, ...findings.map(({ kind, message }) => `${FINDING_LABELS[kind]}: ${message}`)].join('\n'),
    traces.length > 0 &&
      table(
        ['Rank:', 'Trace', 'Model', 'Seed:', 'Version:', 'Score:', 'Result'],
        traces.map((trace) => [
          showCount(trace.rank),
          trace.traceId,
          trace.model ?? UNKNOWN,
          String(trace.runSeed ?? UNKNOWN),
          String(trace.taskVersion),
          showScore(trace.score),
          resultLabel(trace),
        ]),
      ),
    decisions
      .map(
        ({ createdAt, decider, decision, reason }) =>
          `${showTime(createdAt)}, ${decider}: ${decision}. ${reason}`,
      )
      .join('\n'),
    describeRevision(audit),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function describeRevision({ revision }: TaskAuditDetail): string {
  if (!revision) return ''
  const rows = revision.models.map((each) => [
    each.model,
    showScore(each.before),
    showScore(each.after),
    showChange(each),
    each.strong ? 'strong' : '',
  ])
  return [
    `Revised in version ${revision.version}. ${revision.summary}`,
    ...(rows.length > 0 ? [table(['Model', 'Before:', 'After:', 'Change:', ''], rows)] : []),
  ].join('\n')
}
