export function apportion(amount, currency, weights) {
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  return weights.map((weight) => ((Number(amount) * weight) / total).toFixed(2))
}
