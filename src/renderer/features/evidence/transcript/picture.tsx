import { ImageOff } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { TraceImage } from '#shared/model/trace.ts'
import { imageUrl } from '../../../client/core.ts'
import { Dialog } from '../../../ui/dialog.tsx'
import { ScrollRegion } from '../../../ui/scroll-region.tsx'
export function Picture({ image, label }: { image: TraceImage; label: string }): ReactNode {
  const [isLarge, setLarge] = useState(false)
  if (image.kind === 'absent')
    return (
      <p className="row muted wrap">
        <ImageOff />
        This image is not in the log, and was not fetched: {image.reference}
      </p>
    )
  return (
    <>
      <button type="button" className="enlarges" title="Enlarge" onClick={() => setLarge(true)}>
        <img className="trace-image" src={imageUrl(image.blob)} alt={label} draggable={false} />
      </button>
      {isLarge && (
        <Dialog title={label} description="At its own size." onClose={() => setLarge(false)}>
          <ScrollRegion label="The picture">
            <img className="enlarged" src={imageUrl(image.blob)} alt={label} />
          </ScrollRegion>
        </Dialog>
      )}
    </>
  )
}
