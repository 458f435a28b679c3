// Preloaded into a test process, to make it believe that about eighty years have passed.
const Real = Date
const later = () => Real.now() + 80 * 365 * 86_400_000

globalThis.Date = class extends Real {
  constructor(...args) {
    super(...(args.length > 0 ? args : [later()]))
  }

  static now() {
    return later()
  }
}
