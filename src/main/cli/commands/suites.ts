import type { Command } from 'commander'
import type { SuiteReport } from '#shared/api/suites.ts'
import { TRIAL_COLUMNS, trialCells } from '#shared/text/acceptance-summaries.ts'
import { counted, showScore } from '#shared/text/display.ts'
import { addedSummary, checkSummary, scanSummary, siteSummary } from '#shared/text/suite-summaries.ts'
import { type Cli, EXIT, example, number } from '../cli.ts'
import { table, warn } from '../terminal.ts'

export function addSuiteCommands(program: Command, cli: Cli): void {
  const suites = program
    .command('suite')
    .description('add, check, seal, scan for, publish and delete suites')
    .addHelpText('after', example('suite add my-suite/'))

  suites
    .command('add')
    .description('add or update a suite from its folder; a mistake changes nothing')
    .argument('<dir>', 'the folder that holds suite.yaml')
    .addHelpText('after', example('suite add examples/tool-failures'))
    .action(async (path: string) => {
      await cli.unlock()
      const added = await cli.callLong('suites.add', { path })
      for (const warning of added.warnings) warn(`Warning: ${warning}`)
      cli.report(added, () => addedSummary(added))
    })

  suites
    .command('check')
    .description("try each task's sample answers or solutions, and look for flakes and leaks")
    .argument('<id>', 'the suite')
    .option('--task <id...>', 'only these tasks')
    .option('--repeats <n>', 'of each reference solution (default: 3)', number)
    .addHelpText('after', example('suite check tool-failures'))
    .action(async (suite: string, { task, repeats }: { task?: string[]; repeats?: number }) => {
      await cli.unlock()
      const report = await cli.callLong('suites.check', { suite, tasks: task, repeats })
      if (!report.ok) process.exitCode = EXIT.refused
      cli.report(report, () => describeCheck(report))
    })

  suites
    .command('seal')
    .description("sign a commitment to the suite's tasks, to send to a buyer before any run")
    .argument('<id>', 'the suite')
    .option('--out <file>', 'where to write it (default: ID-VERSION.seal.json)')
    .addHelpText('after', example('suite seal tool-failures'))
    .action(async (suite: string, options: { out?: string }) => {
      await cli.unlock()
      const seal = await cli.callLong('suites.seal', { suite, ...options })
      cli.report(
        seal,
        () =>
          `Version ${seal.version} is sealed over ${counted(seal.tasks, 'task')}, with the root ${seal.root}\nSend ${seal.out} to the buyer before any run.`,
      )
    })

  suites
    .command('scan')
    .description('report which tasks appear in outside text')
    .argument('<path>', 'a file or folder of text')
    .option('--suite <id>', 'only this suite')
    .addHelpText('after', example('suite scan vendor-examples/'))
    .action(async (path: string, options: { suite?: string }) => {
      await cli.unlock()
      const report = await cli.callLong('suites.scan', { path, ...options })
      if (report.found.some((each) => each.split === 'holdout')) process.exitCode = EXIT.refused
      const lines = report.found.map(
        ({ suite, task, split, secret, file, passage }) =>
          `- ${suite}/${task} (${split}), by its ${secret}, in ${file}: "${passage}"`,
      )
      cli.report(report, () => [scanSummary(report), ...lines].join('\n'))
    })

  suites
    .command('publish')
    .description('write the public tasks as a static site')
    .argument('<id>', 'the suite')
    .requiredOption('--out <dir>', 'a new folder, or that of an earlier site')
    .addHelpText('after', example('suite publish tool-failures --out site'))
    .action(async (suite: string, { out }: { out: string }) => {
      await cli.unlock()
      const site = await cli.callLong('suites.publish', { suite, out })
      cli.report(site, () => siteSummary(site))
    })

  suites
    .command('delete')
    .alias('remove')
    .description('delete a suite that has no tasks and no traces')
    .argument('<id>', 'the suite')
    .addHelpText('after', example('suite delete wrong-name'))
    .action(async (suite: string) => {
      await cli.unlock()
      cli.report(await cli.call('suites.delete', { suite }), () => `Deleted the empty suite ${suite}.`)
    })
}

function describeCheck(report: SuiteReport): string {
  const samples = report.samples.map(({ task, kind, range, ok }) => [
    task,
    kind,
    [...new Set(range.map(showScore))].join(' to '),
    ok ? 'ok' : 'PROBLEM',
  ])
  const trials = report.trials.map((trial) => [...trialCells(trial), trial.ok ? 'ok' : 'PROBLEM'])
  return [
    ...(samples.length > 0 ? [table(['Task', 'Sample', 'Score:', ''], samples), ''] : []),
    ...(trials.length > 0 ? [table([...TRIAL_COLUMNS, ''], trials), ''] : []),
    ...report.findings.map(
      ({ severity, task, message }) =>
        `${severity === 'problem' ? 'Problem' : 'Warning'}: ${task}: ${message}`,
    ),
    checkSummary(report),
  ].join('\n')
}
