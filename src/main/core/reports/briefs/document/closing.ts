import { SIGNERS_FILE } from '#core/lib/signing/signed-folder.ts'
import { principalOf } from '#core/lib/signing/ssh-format.ts'
import { krippendorffsAlpha } from '#core/review/teams/agreement/coefficients.ts'
import { OUTCOMES } from '#shared/model/grade.ts'
import { showCoefficient } from '#shared/text/agreement.ts'
import { inWords, sentences, showRate } from '#shared/text/display.ts'
import { BRIEF_FILE, BRIEF_NAMESPACE, EVIDENCE_FILE, SIGNATURE_FILE } from '../manifest.ts'
import { type Block, list, paragraph, prose, section } from './blocks.ts'
import type { BriefContent } from './content.ts'

const REVIEWERS_NAMED = 12

export function signOff(content: BriefContent): Block[] {
  const { issuer, countersigner } = content.evidence
  return section(
    'Review, sign-off and contact',
    3,
    list(
      ...agreement(content),
      [
        `Put questions to ${issuer.name}, who signed this brief with the key `,
        { code: issuer.fingerprint },
        '.',
      ],
      countersigner
        ? [
            `The second reviewer is ${countersigner.name}, whose key is `,
            { code: countersigner.fingerprint },
            '. Verifying shows whether they have countersigned.',
          ]
        : 'No second reviewer is named. Verifying shows any countersignature that was added later.',
    ),
    ...prose(content.evidence.prose.contact),
  )
}

function agreement({ evidence: { traces }, volumes, anonymous }: BriefContent): string[] {
  const graded = traces.flatMap(({ grades }) => (grades?.length ? [grades] : []))
  if (graded.length === 0) return ['No reviewer has graded a trace, so agreement was not measured.']
  const names = [...new Set(graded.flat().map(({ reviewer }) => reviewer))].sort()
  const who =
    anonymous || names.length > REVIEWERS_NAMED ? volumes.of(names.length, 'reviewer') : inWords(names)
  const units = graded
    .filter(({ length }) => length > 1)
    .map((grades) => grades.map(({ outcome }) => OUTCOMES.indexOf(outcome)))
  const matches = units.flatMap((unit) =>
    unit.flatMap((first, index) => unit.slice(index + 1).map((second) => first === second)),
  )
  const { nominal, ordinal } = krippendorffsAlpha(units, OUTCOMES.length)
  const overridden = traces.filter((trace) => trace.overridden).length
  return [
    sentences(
      `${volumes.of(graded.length, 'trace')} graded, by ${who}.`,
      overridden > 0 &&
        `Reviewers overrode a check in ${volumes.of(overridden, 'trace')}, and the scores include that.`,
    ),
    units.length === 0
      ? 'No trace has grades from two reviewers, so agreement was not measured.'
      : `Reviewers gave the same outcome in ${showRate((100 * matches.filter(Boolean).length) / matches.length)} of comparisons, over ${volumes.of(units.length, 'trace')} with two or more grades. ` +
        `Krippendorff's alpha, where 1 is full agreement and 0 is chance, is ${showCoefficient(nominal)} (nominal) and ${showCoefficient(ordinal)} (ordinal).`,
  ]
}

export function limits(content: BriefContent): Block[] {
  return section('Limits', 3, [
    ...list(
      "These results don't promise future ones. A provider can change a model without changing its name.",
      'They hold for these tasks, prompts, tools and budgets. The ranges allow for which tasks happened to be chosen, not for how your work differs from them.',
      '"Can\'t be told apart" does not mean equal. It means that this evidence is too little to say which is better.',
      content.anonymous
        ? "Every figure here is the signer's word. Only the full brief can be recomputed."
        : "Verifying shows that the first table follows from the evidence, and that the rest is as signed. The evidence itself is the signer's word: each trace's results, each task's labels and history, the seals, the checks and the last brief.",
    ),
    ...prose(content.evidence.prose.limits),
  ])
}

export function howToVerify({ evidence, anonymous }: BriefContent): Block[] {
  const checks = anonymous
    ? 'the signature and every file'
    : `the signature and every file, and recompute the first table and the status from ${EVIDENCE_FILE}`
  const principal = principalOf(evidence.issuer.name)
  return section('How to verify this brief', 3, [
    paragraph(
      `Get the signer's fingerprint by another route than this brief. The verifier is one offline page, verify.html: download it with Holdfast's installers, or have any copy of Holdfast write it with "holdfast verifier --out DIR". Don't take it from the sender. Open it in a browser and choose this brief's folder, or run the first command below in that folder. Both check ${checks}. The second command checks ${BRIEF_FILE} alone, with OpenSSH, and prints the fingerprint to compare.`,
    ),
    {
      kind: 'code',
      language: 'sh',
      text: `holdfast verify . --signer FINGERPRINT\nssh-keygen -Y verify -f ${SIGNERS_FILE} -I ${principal} -n ${BRIEF_NAMESPACE} -s ${SIGNATURE_FILE} < ${BRIEF_FILE}`,
    },
  ])
}
