// Vitest's `runner`: its own, narrowed to the tests of a request, and reported. In a
// server, it then runs file after file in the same worker.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const require = createRequire(import.meta.url);
const { Channel } = /** @type {typeof import('./channel.cjs')} */ (require('./channel.cjs'));
const { noteRead } = /** @type {typeof import('./reading.cjs')} */ (require('./reading.cjs'));
const { saveState } = /** @type {typeof import('./state.cjs')} */ (require('./state.cjs'));
const { Report } = /** @type {typeof import('./report.cjs')} */ (require('./report.cjs'));
const { importStarter, importVitest } = /** @type {typeof import('./vitest-package.cjs')} */ (require('./vitest-package.cjs'));

const { vi, TestRunner } = await importVitest('.');
const VitestRunner = TestRunner ?? (await importVitest('./runners')).VitestTestRunner;
const server = process.env.CUPEL_VITEST_CHANNEL ? Channel.dial(process.env.CUPEL_VITEST_CHANNEL) : undefined;
delete process.env.CUPEL_VITEST_CHANNEL;

const VITEST_MODULES = /[\\/]node_modules[\\/](@vitest|vitest|vite-node|vite|cupel[^\\/]*)[\\/]/;

export default class extends VitestRunner {
  #report = new Report();
  /** @type {Map<object, import('./report.cjs').Test>} */
  #tests = new Map();
  #file = '';
  /** @type {{ mode: string } | undefined} */
  #last;
  /** @type {ReturnType<typeof saveState> | undefined} */
  #state;
  #looping = false;

  /** @param {string[]} files */
  async onBeforeCollect(files) {
    await super.onBeforeCollect?.(files);
    if (server && !this.#state) {
      this.#noticeUnhandled();
      this.#state = saveState((name) => VITEST_MODULES.test(name));
    }
    [this.#file] = files;
    this.#report.enter(this.#file);
  }

  /** @type {(file: string, source: string) => unknown} */
  importFile(file, source) {
    return this.#report.wantsFile(this.#file) ? super.importFile(file, source) : undefined;
  }

  /** Vitest tells only its main process of these, and too late for a trial. */
  #noticeUnhandled() {
    /** @type {import('node:events').EventEmitter} */
    const emitter = process;
    const { emit } = emitter;
    emitter.emit = (name, ...args) => {
      const unhandled = name === 'uncaughtException' || name === 'unhandledRejection';
      if (unhandled && emitter.listenerCount(name) === 1 && !this.config.dangerouslyIgnoreUnhandledErrors) this.#report.fail(args[0]);
      return emit.call(process, name, ...args);
    };
  }

  /** @param {any[]} files */
  async onCollected(files) {
    await super.onCollected?.(files);
    this.#tests.clear();
    for (const file of files) {
      if (this.#report.wantsFile(file.filepath)) this.#declare(file, []);
      // A file that was not loaded has no tests, and that is no failure.
      else this.config.passWithNoTests = true;
    }
  }

  /** @type {(suite: any, titles: string[]) => boolean} Whether it has a test that is wanted. */
  #declare(suite, titles) {
    let wanted = suite.tasks.length === 0;
    for (const task of suite.tasks) {
      if (task.tasks) {
        if (this.#declare(task, [...titles, task.name])) wanted = true;
        else task.mode = 'skip';
        continue;
      }
      const test = Object.assign(this.#report.declare(this.#file, [...titles, task.name]), task.location);
      if (test.wanted) this.#tests.set(task, test);
      else task.mode = 'skip';
      wanted ||= test.wanted;
    }
    return wanted;
  }

  /** @param {any} task */
  onBeforeRunTask(task) {
    // Vitest makes no call after a test that skips itself.
    if (this.#last?.mode === 'skip') this.#end(this.#last);
    this.#last = task;
    if (this.#report.stopped) task.mode = 'skip';
    const test = this.#tests.get(task);
    if (test && task.mode !== 'skip' && task.mode !== 'todo') this.#report.start(test);
    return super.onBeforeRunTask(task);
  }

  /** @param {any} task */
  #end(task) {
    const test = this.#tests.get(task);
    if (!test) return;
    this.#tests.delete(task);
    if (task.result?.state === 'fail') this.#report.end(test, 'failed', task.result.errors?.[0]);
    else if (task.result?.state === 'pass') this.#report.pass(test, task.fails);
    else if (!this.#report.stopped) this.#report.end(test, 'skipped');
  }

  /** @param {any} task */
  onAfterRunTask(task) {
    this.#end(task);
    return super.onAfterRunTask(task);
  }

  /** @param {any} suite */
  #reportSuites(suite) {
    if (suite.result?.errors?.length) this.#report.fail(suite.result.errors[0]);
    for (const task of suite.tasks) if (task.tasks) this.#reportSuites(task);
  }

  /** Vite's own process reads these. */
  #reportRawImports() {
    for (const id of (this.workerState.evaluatedModules?.idToModuleMap ?? this.workerState.moduleCache).keys()) {
      if (/[?&](raw|inline)\b/.test(id)) noteRead(id.split('?')[0]);
    }
  }

  /** @param {any[]} files */
  async onAfterRunFiles(files) {
    await super.onAfterRunFiles?.(files);
    for (const task of this.#tests.keys()) this.#end(task);
    for (const file of files) this.#reportSuites(file);
    if (this.#report.request.reading) this.#reportRawImports();
    if (server) await setTimeout(0);
    this.#report.leave(this.#file);
    if (server && !this.#looping) await this.#serve(server);
  }

  /** @param {import('./channel.cjs').Channel} channel */
  async #serve(channel) {
    this.#looping = true;
    const { startTests } = await importStarter();
    for (;;) {
      const clean = await this.#reset();
      channel.send(clean ? 'clean' : 'spent');
      if (!clean || !(await channel.receive())) break;
      this.#report = new Report();
      const { root, files } = this.#report.request;
      this.workerState.filepath = join(root, files?.[0] ?? '').replaceAll('\\', '/');
      await startTests([this.workerState.filepath], this);
    }
    channel.socket.end();
  }

  /** Does what Vitest does between files, and more. A document can't be made new. */
  #reset() {
    const { workerState, config } = this;
    if (workerState.environment.name !== 'node' || String(config.pool).startsWith('vm')) {
      this.#report.spent(`Vitest's environment ${workerState.environment.name} can't be made new in its pool ${config.pool}`);
      return false;
    }
    vi.useRealTimers().resetConfig();
    vi.restoreAllMocks().unstubAllEnvs().unstubAllGlobals().resetModules();
    workerState.mockMap?.clear();
    (this.moduleRunner ?? this.__vitest_executor).mocker.reset?.();
    for (const [id, module] of workerState.evaluatedModules?.idToModuleMap ?? workerState.moduleCache) {
      if (id.startsWith('mock:')) Object.assign(module, { promise: undefined, exports: undefined, evaluated: false });
    }
    return this.#state?.reset();
  }
}
