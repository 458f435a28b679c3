const { expect, test } = require('@playwright/test')

test('a customer can read the menu and start an order', async ({ page }) => {
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  await page.goto('index.html')

  const items = page.getByRole('list', { name: 'Menu' }).getByRole('listitem')
  await expect(items.first()).toBeVisible()
  for (const item of await items.all()) await expect(item.locator('.price')).toHaveText(/^\$\d+\.\d\d$/)

  const price = await items.first().locator('.price').textContent()
  await items.first().getByRole('button', { name: 'Add' }).click()
  await expect(page.getByLabel('Total')).toHaveText(price)

  expect(errors).toEqual([])
})
