const { expect, test } = require('@playwright/test')

test('the menu loads', async ({ page }) => {
  await page.goto('index.html')
  await expect(page.getByRole('heading', { name: 'Daybreak Coffee' })).toBeVisible()
  await expect(page.locator('#menu')).not.toContainText('NaN')
})
