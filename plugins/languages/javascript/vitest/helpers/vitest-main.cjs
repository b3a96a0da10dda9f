// Starts Vitest through its API with the project's own arguments. When it serves
// trials, it keeps the transform cache and passes each trial on to a worker.
'use strict';

const { randomUUID } = require('node:crypto');
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { Channel, serve, serving } = require('./channel.cjs');
const { read } = require('./request.cjs');
const { Report } = require('./report.cjs');
const { importVitest } = require('./vitest-package.cjs');

/**
 * @param {any} config Of one project, or of the root.
 * @param {Report} report
 */
function configure(config, report) {
  Object.assign(config, { runner: require.resolve('./vitest-runner.mjs'), bail: 0 });
  if (report.picked) Object.assign(config, { retry: 0, sequence: { ...config.sequence, shuffle: false } });
  if (!report.request.woven) return;

  // A file that found a module loaded by another would seem not to depend on it.
  const flags = serving ? ['--expose-internals'] : [];
  const isolated = (/** @type {any} */ own) => ({ isolate: true, execArgv: [...(own?.execArgv ?? []), ...flags] });
  Object.assign(config, isolated(config));
  for (const pool of config.poolOptions ? ['forks', 'threads'] : []) {
    config.poolOptions[pool] = { ...config.poolOptions[pool], ...isolated(config.poolOptions[pool]) };
  }
}

/** @param {Report} report */
async function start(report) {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true' });
  process.env.NODE_ENV ??= 'test';
  const { createVitest, parseCLI } = await importVitest('./node');
  const { filter, options } = parseCLI(['vitest', 'run', ...process.argv.slice(2)]);
  const { exclude, ...rest } = options;
  // Vitest keeps transformed files in the temporary folder, which is emptied between trials.
  const { TMPDIR = '', TEMP = '' } = process.env;
  if (serving) Object.assign(process.env, { TMPDIR: __dirname, TEMP: __dirname });
  const vitest = await createVitest('test', {
    ...rest,
    cliExclude: exclude,
    run: true,
    watch: false,
    fileParallelism: false,
    includeTaskLocation: report.locates,
    coverage: { enabled: false },
    reporters: serving ? [{}] : ['dot'],
    ...((report.request.woven || !report.request.mutating) && { typecheck: { enabled: false } }),
  });
  if (serving) Object.assign(process.env, { TMPDIR, TEMP });
  for (const config of new Set([vitest, ...vitest.projects].map((owner) => owner.config))) configure(config, report);
  return { vitest, filter };
}

/** @param {import('./request.cjs').Request} request */
const filesOf = (request) => request.files?.map((file) => path.join(request.root, file));

/**
 * Reports what went wrong where no worker could see it.
 * @param {any} vitest
 * @param {Report} report
 */
function reportRest(vitest, report) {
  for (const error of vitest.state.getUnhandledErrors()) report.uncaught(error);
  for (const file of vitest.state.getFiles()) {
    if (file.meta?.typecheck && file.result?.state === 'fail') report.uncaught({ name: 'TypeCheckError', message: file.name });
  }
}

/** @param {any} vitest */
async function relay(vitest) {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const address = `${/** @type {net.AddressInfo} */ (server.address()).port}:${randomUUID()}`;
  process.env.CUPEL_VITEST_CHANNEL = address;

  /** @type {{ kind: string, channel: InstanceType<typeof Channel> } | undefined} */
  let worker;
  /** @type {Promise<unknown>} */
  let running = Promise.resolve();
  /** @type {(channel: InstanceType<typeof Channel>) => void} */
  let arrived = () => {};
  server.on('connection', async (socket) => {
    const channel = new Channel(socket);
    if ((await channel.receive()) === address) arrived(channel);
  });

  return serve(async () => {
    const [file = ''] = filesOf(read()) ?? [];
    // A worker can run any file that is set up as its first was.
    const special =
      vitest.projects.length > 1 ||
      vitest.config.environmentMatchGlobs?.length ||
      /@(vitest|jest)-environment/.test(readFileSync(file, 'utf8'));
    const kind = special ? file : '';
    if (worker?.kind === kind) worker.channel.send('run');
    else {
      worker?.channel.socket.end();
      await running;
      running = vitest.start([file]);
      const channel = await Promise.race([new Promise((resolve) => (arrived = resolve)), running.then(() => undefined)]);
      worker = channel && { kind, channel };
    }
    if (worker && (await worker.channel.receive()) !== 'clean') {
      worker = undefined;
      await running.catch(() => {});
    }
    return true;
  });
}

async function main() {
  const report = new Report();
  process.on('uncaughtExceptionMonitor', (error) => report.uncaught(error));
  const { vitest, filter } = await start(report);
  if (serving) return relay(vitest);
  await vitest.start(filesOf(report.request) ?? filter);
  reportRest(vitest, report);
  await vitest.close();
  process.exit();
}

main();
