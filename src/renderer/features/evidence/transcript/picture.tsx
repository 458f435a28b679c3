import { ImageOff } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TraceImage } from '#shared/model/trace.ts'
import { imageUrl } from '../../../client/core.ts'

export function Picture({ image, label }: { image: TraceImage; label: string }): ReactNode {
  if (image.kind === 'stored')
    return <img className="trace-image" src={imageUrl(image.blob)} alt={label} draggable={false} />
  return (
    <p className="row muted wrap">
      <ImageOff />
      This image is not in the log, and was not fetched: {image.reference}
    </p>
  )
}
