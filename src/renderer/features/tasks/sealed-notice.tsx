import type { ReactNode } from 'react'
import { nextVersion } from '#shared/model/next-version.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { Term } from '../../ui/glossary.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
/** A sealed version's tasks can't change, so wherever a change is begun the next version is offered. */
export function SealedNotice({ suite: id }: { suite: string | undefined }): ReactNode {
  const suite = useCall('suites.list', {}).data?.find((each) => each.id === id)
  const save = useAction('suites.save')
  if (!suite?.seal) return null
  const version = nextVersion(suite.version)
  return (
    <>
      <Notice tone="warn">
        Version {suite.version} of the suite is <Term of="seal">sealed</Term>, so no task can change under it.{' '}
        <button
          type="button"
          className="link"
          onClick={() =>
            save.mutate({ suite: suite.id, isNew: false, title: suite.title, version, rubric: suite.rubric })
          }
        >
          Start version {version}
        </button>
      </Notice>
      <Failure error={save.error} />
    </>
  )
}
