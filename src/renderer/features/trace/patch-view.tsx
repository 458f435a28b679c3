import { Columns2, FileDiff } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { useCall } from '../../client/queries.ts'
import { DiffEditor } from '../../editor/diff-editor.tsx'
import { type ChangedFile, changedFiles } from '../../editor/patch-files.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { Notice } from '../../ui/notice.tsx'

export function PatchView({ traceId }: { traceId: string }): ReactNode {
  return (
    <Loaded query={useCall('traces.patch', { traceId })}>{(patch) => <Patch patch={patch ?? ''} />}</Loaded>
  )
}

export function Patch({ patch }: { patch: string }): ReactNode {
  const files = useMemo(() => changedFiles(patch), [patch])
  const [chosen, setChosen] = useState(0)
  const [sideBySide, setSideBySide] = useState(false)
  const file = files[chosen]
  if (!file) return <AsWritten text={patch} />
  return (
    <div className="diff">
      <header>
        <nav aria-label="Changed files">
          {[...files.entries()].map(([index, each]) => (
            <button
              key={index}
              type="button"
              className="row"
              aria-current={each === file || undefined}
              onClick={() => setChosen(index)}
            >
              <code className="clip" title={each.path}>
                {each.path}
              </code>
              {each.change && <span className="badge">{each.change}</span>}
              <span className="spacer" />
              {each.body.kind === 'text' && (
                <span className="figure small">
                  <span className="good">+{each.body.added}</span>{' '}
                  <span className="bad">−{each.body.removed}</span>
                </span>
              )}
            </button>
          ))}
        </nav>
        <Button icon={Columns2} aria-pressed={sideBySide} onClick={() => setSideBySide(!sideBySide)}>
          Side by side
        </Button>
      </header>
      <FileBody file={file} sideBySide={sideBySide} />
    </div>
  )
}

function FileBody({
  file: { path, body },
  sideBySide,
}: {
  file: ChangedFile
  sideBySide: boolean
}): ReactNode {
  switch (body.kind) {
    case 'text':
      return <DiffEditor path={path} before={body.before} after={body.after} sideBySide={sideBySide} />
    case 'malformed':
      return <AsWritten text={body.text} />
    case 'binary':
      return (
        <Empty icon={FileDiff} title="A binary file">
          The patch changes this file, but holds no text to show.
        </Empty>
      )
    case 'unchanged':
      return (
        <Empty icon={FileDiff} title="No lines changed">
          Only the file's name, mode or existence changed.
        </Empty>
      )
  }
}

function AsWritten({ text }: { text: string }): ReactNode {
  return (
    <div className="scroll section stack">
      <Notice tone="warn">This is not a well-formed unified diff, so it is shown as written.</Notice>
      <LongText text={text} limit={100_000}>
        {(shown) => <pre>{shown}</pre>}
      </LongText>
    </div>
  )
}
