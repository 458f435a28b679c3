declare module 'jstat' {
  const library: {
    jStat: {
      /** The regularised incomplete beta function. */
      ibeta(x: number, a: number, b: number): number
      studentt: { inv(probability: number, degreesOfFreedom: number): number }
    }
  }
  export default library
}
