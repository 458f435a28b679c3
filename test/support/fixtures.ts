import { crc32, zstdCompressSync } from 'node:zlib'
import { ZipFile } from 'yazl'

export function inspectSample(id, more = {}) {
  const messages = [
    { role: 'user', content: `Question ${id}` },
    { role: 'assistant', content: 'Answer' },
  ]
  return {
    id,
    epoch: 1,
    input: `Question ${id}`,
    target: 'Answer',
    messages,
    scores: { match: { value: 'C' } },
    ...more,
  }
}

export function inspectLog(samples, evaluation = {}) {
  return {
    version: 2,
    status: 'success',
    eval: { task: 'quiz', task_id: 'one', model: 'lab/small', ...evaluation },
    samples,
  }
}

/** An `.eval` archive. With `zstd`, each member is packed as two frames under method 93. */
export async function evalArchive(members: [string, unknown][], zstd = false) {
  const zip = new ZipFile()
  const contents = members.map(([, value]) =>
    Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)),
  )
  const frames = (bytes) =>
    Buffer.concat([zstdCompressSync(bytes.subarray(0, 10)), zstdCompressSync(bytes.subarray(10))])
  for (const [index, [name]] of members.entries())
    zip.addBuffer(zstd ? frames(contents[index]) : contents[index], name, { compress: !zstd })
  zip.end()
  const archive = Buffer.concat(await Array.fromAsync(zip.outputStream))
  // The library can't write zstd, so the frames were stored as they are and the directory is corrected here.
  let entry = archive.readUInt32LE(archive.length - 6) - 1
  for (const content of zstd ? contents : []) {
    entry = archive.indexOf('PK\x01\x02', entry + 1)
    archive.writeUInt16LE(93, entry + 10)
    archive.writeUInt32LE(crc32(content), entry + 16)
    archive.writeUInt32LE(content.length, entry + 24)
  }
  return archive
}

export const PATCH =
  'diff --git a/sum.py b/sum.py\n--- a/sum.py\n+++ b/sum.py\n@@ -7 +7 @@\n-    return a - b\n+    return a + b\n'

export function trajectory(instance, model = 'lab/coder', info = {}) {
  return {
    trajectory_format: 'mini-swe-agent-1',
    instance_id: instance,
    info: { exit_status: 'Submitted', submission: PATCH, config: { model: { model_name: model } }, ...info },
    messages: [
      { role: 'user', content: `Fix ${instance}` },
      { role: 'assistant', content: 'Looking.\n\n```bash\npytest\n```' },
      { role: 'user', content: '<returncode>1</returncode>\n<output>\n1 failed\n</output>' },
    ],
  }
}

export function report(resolved) {
  return {
    resolved,
    patch_exists: true,
    tests_status: {
      FAIL_TO_PASS: { success: resolved ? ['test_sum'] : [], failure: resolved ? [] : ['test_sum'] },
    },
  }
}
