import { spawnSync } from 'node:child_process'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { commandLine, PASSPHRASE } from '#test/command.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { cleanUp, filesHolding, filesIn } from '#test/scratch.ts'
import { findChromium } from '../src/main/browser/find-chromium.ts'
import { button, drop, expect, inspect, showScreen, startImport, test, unlock, watch } from './support.ts'

test.skip(LACKS_REAL_TRACES, 'The real traces are not beside the checkout')

const NOTE = 'A one-line change in the right place, with no stray edits.'
// From a prompt, a transcript, a patch, a task id, a test name and the note.
const PRIVATE_TEXTS = [
  'something you would say',
  'separability_matrix',
  'cright[-right.shape',
  'astropy__astropy-12907',
  'test_separable',
  NOTE,
]

async function finishImport(page, suite, summary) {
  await page.getByRole('dialog').getByLabel('Suite').fill(suite)
  await startImport(page)
  await expect(page.getByText(summary)).toBeVisible()
  await button(page, 'View the suite').click()
}

async function importFolder(page, folder, suite, summary) {
  await button(page, 'Import').click()
  const chooser = page.waitForEvent('filechooser')
  await button(page, 'Choose a folder…').click()
  await (await chooser).setFiles(join(REAL_TRACES, folder))
  await finishImport(page, suite, summary)
}

function leaderboardRows(page) {
  return page.getByRole('table', { name: 'Leaderboard' }).locator('tbody tr')
}

test('real traces go in, one is graded, and a signed brief comes out, leaving no text behind', async () => {
  const cli = commandLine()
  const profile = join(cli.home, 'profile')
  // A profile on disk, as the app window has, so that it can be searched afterwards.
  const browser = await chromium.launchPersistentContext(profile, {
    executablePath: findChromium(),
    viewport: { width: 1280, height: 800 },
    env: { PATH: cli.env.PATH, HOME: cli.home, TMPDIR: cli.env.TMPDIR },
  })
  try {
    const page = await browser.newPage()
    const faults = await watch(page)
    let host = await cli.serve({ HOLDFAST_VAULT: '' })
    await page.goto(host.url)

    await test.step('create a vault', async () => {
      await page.getByLabel('Your name or lab').fill('Evaluation lab')
      await page.getByLabel('Folder').fill(cli.env.HOLDFAST_VAULT)
      await page.getByLabel('Passphrase').fill(PASSPHRASE)
      await page.getByLabel('Repeat it').fill(PASSPHRASE)
      await inspect(page, 'welcome')
      await button(page, 'Create vault').click()
      await page.getByLabel('I have put it somewhere safe').check()
      await inspect(page, 'recovery-key')
      await button(page, 'Continue').click()
      await expect(page.getByText('What do you start from?')).toBeVisible()
      await inspect(page, 'empty')
    })

    await test.step('drop an Inspect eval set', async () => {
      await drop(page, [join(REAL_TRACES, 'inspect-eval/evalset')])
      await expect(page.getByRole('dialog').getByLabel('Suite')).toHaveValue('evalset')
      await inspect(page, 'import')
      await finishImport(page, 'popularity', 'Imported 300 traces.')
      await expect(leaderboardRows(page)).toHaveText([
        /gemini-2.5-pro.*66\.0%.*66\/100/,
        /claude-sonnet-4.*57\.0%.*57\/100/,
        /gpt-5.*52\.0%.*52\/100/,
      ])
      await inspect(page, 'suite')
    })

    await test.step('choose a folder of SWE-bench Pro results', async () => {
      await importFolder(page, 'swebench-results/pro', 'swe-bench-pro', 'Imported 2,750 traces.')
      await expect(leaderboardRows(page)).toHaveText([
        /45sonnet.*319\/730/,
        /4sonnet.*240\/562/,
        /gpt-5.*265\/729/,
        /kimi.*202\/729/,
      ])
      await inspect(page, 'suite-pro')
    })

    await test.step('read a diff and grade it', async () => {
      await importFolder(page, 'mini-swe-agent/gemini-3-pro', 'swe-bench-verified', 'Imported 20 traces.')
      await expect(leaderboardRows(page)).toHaveText([/gemini-3-pro-preview.*10\/20/])
      await showScreen(page, 'Traces')
      await expect(page.getByText('20 traces')).toBeVisible()
      await inspect(page, 'traces')
      await button(page, /astropy__astropy-12907/).click()
      await button(page, 'Reveal this task').click()
      await expect(page.getByText('I need to explore the codebase')).toBeVisible()
      await inspect(page, 'transcript')
      await page.getByRole('tab', { name: 'Tests' }).click()
      await expect(page.getByText('13 of 13 passed', { exact: true })).toBeVisible()
      await inspect(page, 'tests')
      await page.getByRole('tab', { name: 'Diff' }).click()
      await expect(page.getByRole('navigation', { name: 'Changed files' })).toContainText(
        /astropy\/modeling\/.*separable.py\+1 −1/,
      )
      await expect(page.locator('.diff-line.added').first()).toHaveText(/245\+.*right\.shape\[1\]:\] = right/)
      await page.getByLabel('Accepted', { exact: true }).check()
      await page.getByLabel('Note', { exact: true }).fill(NOTE)
      await page.getByLabel('For the buyer').check()
      await expect(page.getByText('Saved', { exact: true })).toBeHidden()
      await button(page, 'Save').click()
      await expect(page.getByText('Saved', { exact: true })).toBeVisible()
      await inspect(page, 'diff')
    })

    await test.step('the note survives a kill and a restart', async () => {
      expect(filesHolding(cli.home, PRIVATE_TEXTS).sort()).toEqual([])
      await host.stop('SIGKILL')
      host = await cli.serve({ HOLDFAST_VAULT: '' })
      await page.goto(host.url)
      await unlock(page)
      await page.getByLabel('Current suite').selectOption('swe-bench-verified')
      await showScreen(page, 'Traces')
      await button(page, /astropy__astropy-12907.*Accepted/).click()
      await button(page, 'Reveal this task').click()
      await expect(page.getByLabel('Note', { exact: true })).toHaveValue(NOTE)
    })

    const out = join(cli.home, 'brief')
    await test.step('sign a brief and verify it three ways', async () => {
      await showScreen(page, 'Brief')
      await expect(page.getByRole('region', { name: 'Preview' })).toContainText(NOTE)
      await page.getByLabel('Add a PDF').uncheck()
      await page.getByLabel('Save to folder').fill(out)
      await button(page, 'Sign and save').click()
      await expect(page.getByText('Signed as brief 1')).toBeVisible()
      await button(page, 'Verify a brief').click()
      const { fingerprint } = await cli.json('status')
      await page.getByLabel('Folder or file to verify').fill(out)
      await page.getByLabel("Signer's fingerprint").fill(fingerprint)
      await button(page, 'Verify').click()
      await expect(page.getByText('Verified: the brief is intact')).toBeVisible()
      await inspect(page, 'brief')
      expect(await cli.json('verify', out, '--signer', fingerprint)).toMatchObject({
        ok: true,
        signerConfirmed: true,
      })
      const stock = [
        '-Y',
        'verify',
        '-f',
        'allowed_signers',
        '-I',
        'evaluation-lab',
        '-n',
        'holdfast-brief',
        '-s',
        'brief.md.sig',
      ]
      expect(
        spawnSync('ssh-keygen', stock, { cwd: out, input: readFileSync(join(out, 'brief.md')) }).status,
      ).toBe(0)
      appendFileSync(join(out, 'evidence.json'), ' ')
      await button(page, 'Verify').click()
      await expect(page.getByText('evidence.json was changed after signing')).toBeVisible()
    })

    await test.step('nothing readable is on disk but the note in the brief, and nothing went out', async () => {
      await browser.close()
      await host.stop()
      expect(filesIn(profile).length).toBeGreaterThan(10)
      expect(filesHolding(cli.home, PRIVATE_TEXTS)).toEqual(
        ['brief.html', 'brief.md', 'evidence.json'].map((name) => join(out, name)),
      )
      expect(filesHolding(out, PRIVATE_TEXTS.slice(0, -1))).toEqual([])
      expect(faults).toEqual([])
    })
  } finally {
    await browser.close()
    await cleanUp()
  }
})
