// Needs Chromium: on the PATH, or named by CHROMIUM. With SCREENSHOTS set to a folder, it saves pictures there.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
afterAll(() => browser.close());

export async function open(url, options = {}) {
  const context = await browser.newContext({
    locale: 'en-US',
    viewport: { width: 1200, height: 560 },
    ...options,
  });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const [complaints, origins] = [[], new Set()];
  page.on('console', (message) => complaints.push(message.text())).on('dialog', () => complaints.push('a dialog'));
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  const response = await page.goto(url);
  const save = (name) =>
    process.env.SCREENSHOTS &&
    page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  const click = (name, role = 'button') => page.getByRole(role, { name, exact: true }).first().click();
  const says = (pattern) =>
    expect.poll(() => page.locator('#notice').innerText(), { timeout: 20_000 }).toMatch(pattern);
  const text = () => page.locator('main').innerText();
  return { page, response, complaints, origins, save, click, says, text };
}
