import type { WriteDb } from '#core/storage/database/database.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { place } from '#shared/api/places.ts'

const PLACES_KEPT = 200

export const placeFeature = {
  methods: {
    'places.get'({ db }, { key }) {
      const row = db().get<{ place: string }>(
        'SELECT place FROM places ORDER BY key = ? DESC, ref DESC LIMIT 1',
        key ?? '',
      )
      // A later release may not have that screen.
      return (row && place.safeParse(JSON.parse(row.place)).data) ?? null
    },

    'places.unsavedReason': ({ db }, { a, b }) =>
      db().get<{ why: string }>(
        `SELECT place ->> '$.screen.why' AS why FROM places
         WHERE place ->> '$.screen.a' = ? AND place ->> '$.screen.b' = ? AND why NOT NULL ORDER BY ref DESC LIMIT 1`,
        a,
        b,
      )?.why ?? null,
    'places.keep'({ db }, params) {
      db().write((tx) => {
        const ref = tx.run(
          'REPLACE INTO places (key, place) VALUES (?, ?)',
          params.key,
          JSON.stringify(params.place),
        )
        tx.run('DELETE FROM places WHERE ref <= ?', ref - PLACES_KEPT)
      })
      return null
    },
  },
} satisfies Feature

/** A search or an unsaved comparison may quote what is being erased. */
export function forgetPlaces(tx: WriteDb): void {
  tx.run('DELETE FROM places')
}
