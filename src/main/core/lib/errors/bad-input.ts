/** A fault in a user's file. Whoever catches it adds the file's name. */
export class BadInput extends Error {
  readonly where: string | undefined

  constructor(reason: string, where?: string) {
    super(reason)
    this.where = where
  }
}
