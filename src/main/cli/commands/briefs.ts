import type { Command } from 'commander'
import type { BriefDraft, Disclosed, RecomputedResults } from '#shared/api/briefs.ts'
import type { Input } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { showCount, showTime, UNKNOWN } from '#shared/text/display.ts'
import {
  lineage,
  resultsCaption,
  traceHeadline,
  verificationSummary,
} from '#shared/text/verification-summary.ts'
import { type Cli, EXIT, example, number } from '../cli.ts'
import { addSelectionOptions, type SelectionOptions, selectionOf } from '../selection.ts'
import { table } from '../terminal.ts'
import { addChallengeCommands } from './challenges.ts'

interface BriefOptions extends Partial<Omit<BriefDraft, 'names' | 'examples'>>, SelectionOptions {
  name?: string[]
  example?: string[]
  owner?: string
  suite: string
  out?: string
  preview?: boolean
  pdf?: boolean
  anonymous?: boolean
  corrects?: number
  reason?: string
}

export function addBriefCommands(program: Command, cli: Cli): void {
  addSelectionOptions(program.command('brief').requiredOption('--suite <id>', 'the suite'))
    .description('write and sign a brief for a buyer')
    .option('--out <dir>', 'a folder for the brief alone')
    .option('--preview', 'print it unsigned, and write nothing')
    .option('--pdf', 'fail unless brief.pdf can be made, which needs Chrome, Chromium or Edge')
    .option('--no-pdf', 'leave brief.pdf out')
    .option('--anonymous', 'name no client, band the volumes and ship no evidence')
    .option('--client <name>', 'whom it is prepared for')
    .option('--question <text>', 'what the buyer asked')
    .option('--summary <text>', 'your summary, on the first page')
    .option('--next-step <text>', 'your next step, in place of the computed one')
    .option('--name <model=name...>', 'what to call a model')
    .option('--volume <tasks>', "the buyer's tasks a month, to show the cost of", number)
    .option('--example <trace...>', 'traces of public tasks to show as examples')
    .option('--owner <name>', "make it the owner's edition, which shows this recipient the holdouts' titles")
    .option('--limits <text>', 'your words under the limits')
    .option('--contact <text>', 'how to reach you')
    .option('--countersigner <name>', 'the enrolled reviewer who will countersign it')
    .option(
      '--corrects <number>',
      'issue a correction that supersedes this brief, and starts from its words',
      number,
    )
    .option('--reason <text>', 'why it is corrected')
    .addHelpText(
      'after',
      `\nWords that you leave out are those last written in the window's Brief screen.\n${example(
        'brief --suite support-bot --out brief-march --client "Support desk" --name openai/gpt-5=GPT-5',
        'brief --suite support-bot --out case-study --client "Support desk" --anonymous',
        'brief --suite support-bot --out brief-march-2 --corrects 1 --reason "A check was wrong."',
      )}`,
    )
    .action(async (options: BriefOptions) => {
      const { suite, out, preview, pdf = 'if-possible', anonymous, owner, corrects: which, reason } = options
      const { client, question, summary, nextStep, limits, contact, countersigner, volume } = options
      const names = options.name && namesFrom(options.name)
      const draft = {
        client,
        question,
        summary,
        nextStep,
        limits,
        contact,
        countersigner,
        volume,
        names,
        examples: options.example,
      }
      const only = selectionOf(options)
      if ((which === undefined) !== (reason === undefined))
        throw new HoldfastError('bad-input', 'A correction needs both --corrects NUMBER and --reason TEXT.')
      const corrects = which === undefined ? undefined : { number: which, reason: reason ?? '' }
      if (Boolean(preview) === (out !== undefined))
        throw new HoldfastError('bad-input', 'Give either --out DIR, to sign the brief, or --preview.')
      await cli.unlock()
      if (out === undefined) {
        const shown = await cli.callLong('briefs.preview', { suite, only, draft, anonymous, corrects, owner })
        if (shown.kind === 'blocked') process.exitCode = EXIT.refused
        return cli.report(shown, () =>
          shown.kind === 'ready'
            ? shown.markdown
            : shown.leaks
                .map((leak) => `"${leak.passage}" gives away the holdout ${leak.task}. ${leak.fix}`)
                .join('\n'),
        )
      }
      const brief = await cli.callLong('briefs.issue', {
        suite,
        only,
        out,
        draft,
        anonymous,
        pdf,
        corrects,
        owner,
      })
      cli.report(brief, () =>
        [
          `Wrote ${brief.files.join(', ')} to ${brief.out}`,
          `It is brief ${brief.number}${brief.client ? `, prepared for ${brief.client}` : ''}. Its status is ${brief.status}.`,
          ...(brief.supersedes
            ? [`It supersedes brief ${brief.supersedes}. Send it to everyone who has that one.`]
            : []),
          ...brief.warnings,
          `Give the buyer your fingerprint by another route than the brief: ${brief.fingerprint}`,
        ].join('\n'),
      )
    })

  program
    .command('verify')
    .description('check a brief, a seal, a disclosed task or the answer to a challenge; needs no vault')
    .argument('<path>', "a brief's folder, or a seal, disclosure or answer file")
    .option('--seal <file>', 'the seal that you got before the run; a brief or disclosure must match it')
    .option('--signer <fingerprint>', 'the fingerprint that the signer gave you')
    .option('--countersigner <fingerprint>', 'a second reviewer who must have countersigned the brief')
    .option('--brief <dir>', 'your copy of the brief that it answers, corrects or compares itself with')
    .option('--key <file>', 'your key, which opens the answer to a challenge')
    .option('--out <dir>', "a new folder for the answer's task, patches, test logs and ledgers")
    .addHelpText(
      'after',
      example(
        'verify brief-march --signer SHA256:…',
        'verify H-0954197C.answer.age --key buyer.key --brief brief-march --out answer',
      ),
    )
    .action(async (path: string, options: Omit<Input<'briefs.verify'>, 'path'>) => {
      const verification = await cli.call('briefs.verify', { path, ...options })
      if (!verification.ok) process.exitCode = EXIT.refused
      cli.report(verification, () =>
        [
          verificationSummary(verification),
          ...verification.problems.map((problem) => `- ${problem}`),
          ...resultLines(verification.results),
          ...disclosedLines(verification.disclosed),
        ].join('\n'),
      )
    })

  program
    .command('verifier')
    .description('write verify.html, the offline page that verifies a brief in a browser; needs no vault')
    .requiredOption('--out <dir>', "a folder, other than a brief's")
    .addHelpText('after', example('verifier --out .'))
    .action(async (options: { out: string }) => {
      const saved = await cli.call('briefs.saveVerifier', options)
      cli.report(saved, () => `Wrote ${saved.file}`)
    })

  program
    .command('countersign')
    .description("verify another's brief, and add your signature to its folder")
    .argument('<dir>', "the brief's folder")
    .option('--signer <fingerprint>', 'the fingerprint that its author gave you')
    .addHelpText('after', example('countersign brief-march --signer SHA256:…'))
    .action(async (path: string, options: { signer?: string }) => {
      await cli.unlock()
      const added = await cli.callLong('briefs.countersign', { path, ...options })
      cli.report(added, () => `Wrote ${added.file}, signed by ${added.fingerprint}`)
    })

  addChallengeCommands(program, cli)
  addKeptBriefCommands(
    program
      .command('briefs')
      .description('the briefs that the vault has issued')
      .addHelpText('after', example('briefs list --suite support-bot')),
    cli,
  )
}

function namesFrom(pairs: string[]): BriefDraft['names'] {
  return Object.fromEntries(
    pairs.map((pair) => {
      const at = pair.lastIndexOf('=')
      if (at < 1) throw new HoldfastError('bad-input', `--name takes MODEL=NAME, and was given "${pair}".`)
      return [pair.slice(0, at), pair.slice(at + 1)]
    }),
  )
}

function disclosedLines(disclosed: Disclosed | undefined): string[] {
  if (!disclosed) return []
  return [
    ...disclosed.traces.map((trace) => `- ${traceHeadline(trace)}`),
    disclosed.out
      ? `Unpacked to ${disclosed.out}`
      : 'To read the task, patches, test logs and ledgers, add --out DIR.',
  ]
}

function addKeptBriefCommands(briefs: Command, cli: Cli): void {
  briefs
    .command('list')
    .description("list a suite's briefs, newest first")
    .requiredOption('--suite <id>', 'the suite')
    .addHelpText('after', example('briefs list --suite support-bot'))
    .action(async (options: { suite: string }) => {
      await cli.unlock()
      const kept = await cli.call('briefs.list', options)
      const rows = kept.map((each) => [
        String(each.number),
        showTime(each.issuedAt),
        each.version,
        each.status ?? UNKNOWN,
        showCount(each.traces),
        each.anonymous ? 'Anonymous' : each.owner ? `${each.owner} (owner's edition)` : each.client,
        lineage(each),
      ])
      cli.report(kept, () =>
        kept.length > 0
          ? table(['Brief', 'Issued', 'Version', 'Status', 'Traces', 'For', 'Correction'], rows)
          : 'The suite has issued no brief.',
      )
    })

  briefs
    .command('export')
    .description('write an issued brief out again, exactly as it was signed')
    .argument('<number>', 'from briefs list', number)
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--out <dir>', 'a folder for the brief alone')
    .addHelpText('after', example('briefs export 1 --suite support-bot --out brief-march'))
    .action(async (which: number, options: { suite: string; out: string }) => {
      await cli.unlock()
      const written = await cli.callLong('briefs.export', { number: which, ...options })
      const caution = written.supersededBy ? `\nBrief ${written.supersededBy} has superseded it.` : ''
      cli.report(written, () => `Wrote ${written.files.join(', ')} to ${written.out}${caution}`)
    })

  briefs
    .command('look-up')
    .description("find the task behind a brief's handle, or the trace behind a digest in its evidence")
    .argument('<number>', 'from briefs list', number)
    .argument('<name>', 'the handle or digest')
    .requiredOption('--suite <id>', 'the suite')
    .addHelpText('after', example('briefs look-up 1 H-0954197C --suite support-bot'))
    .action(async (which: number, name: string, options: { suite: string }) => {
      await cli.unlock()
      const found = await cli.callLong('briefs.lookUp', { number: which, name, ...options })
      cli.report(found, () =>
        'task' in found
          ? `The task ${found.task}`
          : `The trace ${found.traceId}, with the salt ${found.salt}`,
      )
    })
}

function resultLines(results: RecomputedResults | undefined): string[] {
  return results ? ['', resultsCaption(results), table(results.headers, results.rows)] : []
}
