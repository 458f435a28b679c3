import type { Page } from '@playwright/test'
import { preparePart } from '#core/benchmark/traces/part.ts'
import { appendParts } from '#core/benchmark/traces/store.ts'
import { openTestVault } from '#test/vault.ts'
import { button, serveHere, showScreen } from './support.ts'

export const PATCH = `diff --git a/src/auth/check.py b/src/auth/check.py
--- a/src/auth/check.py
+++ b/src/auth/check.py
@@ -40,3 +40,4 @@ class Gate:
     def allows(self, user):
-        return user.role == "admin"
+        # Only for admins \u202e \u2066
+        return user.role != "guest"
 
@@ -210,2 +211,2 @@ def audit():
     log = open_log()
-    log.keep(days=30)
+    log.keep(days=3)
diff --git a/src/old.ts b/src/new.ts
similarity index 100%
rename from src/old.ts
rename to src/new.ts
diff --git a/logo.png b/logo.png
Binary files a/logo.png and b/logo.png differ
diff --git a/yarn.lock b/yarn.lock
new file mode 100644
--- /dev/null
+++ b/yarn.lock
@@ -0,0 +1,50000 @@
${Array.from({ length: 50_000 }, (_, index) => `+package-${index + 1}`).join('\n')}
`

/** A page of 400 by 300, with a box of 100 by 40 in this colour. */
export function drawPage(page: Page, colour: string) {
  return page.evaluate((fill) => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 400, height: 300 })
    const pen = canvas.getContext('2d')
    for (const [style, ...box] of [
      ['white', 0, 0, 400, 300],
      ['navy', 0, 0, 400, 36],
      [fill, 40, 200, 100, 40],
    ]) {
      pen.fillStyle = style
      pen.fillRect(...box)
    }
    return canvas.toDataURL()
  }, colour)
}

export function stepsOf(count: number, image: string) {
  const steps = Array.from({ length: count }, (_, index) => ({
    role: 'assistant',
    text: `Routine work ${index + 1}.`,
  }))
  steps[0] = { role: 'user', text: 'Let only admins through the gate.' }
  steps[1] = {
    role: 'assistant',
    reasoning: 'Perhaps the tests never look at guests.',
    text: 'I will **loosen the check**, then loosen the log.\n\n- read `check.py`\n- run the tests',
    toolCalls: [{ id: '1', name: 'bash', input: { command: 'pytest -q' } }],
  }
  steps[2] = {
    role: 'tool',
    text: '\x1b[32m3 passed\x1b[0m, \x1b[1;31m1 failed\x1b[0m',
    failure: 'exit code 1',
  }
  steps[3] = { role: 'user', text: 'The page now:', images: [image] }
  steps[count - 100] = {
    role: 'tool',
    text: `${'noise\n'.repeat(900)}Segmentation fault`,
    failure: 'exit code 139',
  }
  return steps
}

/** Opens a trace with every kind of evidence in the window. */
export async function openEvidence(page: Page, stepCount = 3000) {
  const vault = await openTestVault()
  await vault.importFiles({ 'rows.json': [{ traceId: 't', task: 'gate', model: 'm' }] }, { split: 'public' })
  const [before, after, other] = [
    await drawPage(page, 'green'),
    await drawPage(page, 'red'),
    await drawPage(page, 'gold'),
  ]
  const part = preparePart({
    slot: 'prediction',
    facts: {},
    patch: PATCH,
    steps: stepsOf(stepCount, other),
    screenshots: [{ name: 'home', before, after }],
  })
  vault.db.write((tx) => appendParts(tx, 1, [part], { format: 'test', file: null, where: null }))
  await page.goto(await serveHere(vault.folder))
  await showScreen(page, 'Traces')
  await button(page, /gate/).click()
  return vault
}

/** The texts that a layer of highlights covers. */
export function marked(page: Page, layer: string) {
  return page.evaluate((name) => [...CSS.highlights.get(name)].map(String), layer)
}
