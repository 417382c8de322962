// A copy of a world, `vegbake view` on it, and Chromium on its page.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const VEGBAKE = process.env.VEGBAKE ?? join(ROOT, 'build/vegbake');
const SCREENSHOTS = join(ROOT, 'build/viewer-screenshots');

export function launchBrowser() {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath,
    chromiumSandbox: process.getuid?.() !== 0,  // It cannot start as root.
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'],
  });
}

export class Session {
  folder = mkdtempSync(join(tmpdir(), 'vegbake-view-'));
  url = '';
  /** @type {string[]} Exceptions, WebGL's complaints, and requests to anywhere but the viewer. */
  faults = [];
  /** @type {URL[]} */
  requests = [];
  /** @type {import('node:child_process').ChildProcess | null} */
  #server = null;

  /** @param {import('playwright-core').Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => this.faults.push(String(error)));
    page.on('console', (message) => {
      if (/GL_INVALID|INVALID_|Content Security/.test(message.text())) this.faults.push(message.text());
    });
    page.on('request', (request) => {
      if (request.url().startsWith(this.url)) this.requests.push(new URL(request.url()));
      else this.faults.push(`asked for ${request.url()}`);
    });
  }

  /** @param {string} example */
  copy(example) {
    cpSync(join(ROOT, 'examples', example), this.folder, { recursive: true });
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  /** As editors do, by renaming. @param {string} name @param {string | Uint8Array} content */
  save(name, content) {
    writeFileSync(join(this.folder, '.saving'), content);
    renameSync(join(this.folder, '.saving'), join(this.folder, name));
  }

  /** What another command prints for the same files. @param {string[]} words */
  ask(...words) {
    return JSON.parse(execFileSync(VEGBAKE, [...words, '--json'], { cwd: this.folder, encoding: 'utf8' }));
  }

  /** The counts of a real bake, by species. @returns {Record<string, number>} */
  bake() {
    execFileSync(VEGBAKE, ['world.json', '-o', 'plants.bin', '--quiet'], { cwd: this.folder, stdio: 'ignore' });
    const { species } = this.ask('info', 'plants.bin');
    return Object.fromEntries(Object.entries(species).map(([name, { count }]) => [name, count]));
  }

  async start(port = '0') {
    const server = spawn(VEGBAKE, ['view', 'world.json', '--port', port],
      { cwd: this.folder, stdio: ['ignore', 'pipe', 'ignore'] });
    this.#server = server;
    for await (const text of server.stdout.iterator({ destroyOnReturn: false })) {
      this.url = /http:\S+/.exec(String(text))?.[0] ?? '';
      return;
    }
    throw new Error('vegbake view ended without an address');
  }

  async stop() {
    if (this.#server?.kill()) await once(this.#server, 'exit');
    this.#server = null;
  }

  async close() {
    await this.page.close();
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  /** Waits until the page has all that it wants, and has drawn it. */
  async ready() {
    await this.page.evaluate(() => new Promise((resume) => requestAnimationFrame(() => requestAnimationFrame(resume))));
    await this.page.locator('body[data-state=ready]').waitFor();
  }

  /** Saves good rules, and waits for their picture. @param {string} name @param {string | Uint8Array} content */
  async edit(name, content) {
    const before = await this.page.locator('body').getAttribute('data-edition');
    this.save(name, content);
    await this.page.locator(`body[data-state=ready]:not([data-edition="${before}"])`).waitFor();
  }

  /** The counts that the page lists, by species. */
  async counts() {
    return Object.fromEntries(await this.page.locator('.species').evaluateAll((rows) => rows.map((row) => [
      row.querySelector('.name')?.textContent,
      Number(row.querySelector('.count')?.textContent?.replaceAll(',', '')),
    ])));
  }

  /** Keeps a picture of the page in build/viewer-screenshots. @param {string} name */
  screenshot(name) {
    mkdirSync(SCREENSHOTS, { recursive: true });
    return this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
  }

  /** The colours on screen in a square around a point of the scene, as [r, g, b].
   * @param {number} x @param {number} y @param {number} side @returns {Promise<number[][]>} */
  async colorsAt(x, y, side) {
    const corner = await this.page.locator('#scene').boundingBox() ?? { x: 0, y: 0 };
    const clip = { x: corner.x + x - side / 2, y: corner.y + y - side / 2, width: side, height: side };
    const png = [...await this.page.screenshot({ clip })];
    return this.page.evaluate(async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const canvas = new OffscreenCanvas(image.width, image.height);
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
      pen.drawImage(image, 0, 0);
      const { data } = pen.getImageData(0, 0, image.width, image.height);
      return Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]);
    }, png);
  }
}
