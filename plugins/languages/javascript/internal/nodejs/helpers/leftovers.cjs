// Closes the sockets and threads that a trial left open, as the end of its process would.
'use strict';

const { setImmediate } = require('node:timers/promises');
const { isOpen } = require('./handles.cjs');
const { quietly } = require('./request.cjs');

// A socket is closed one turn of the event loop later, and its peer hears of that in the next.
const TURNS = 4;
const ignore = () => {};

/** @param {any} handle Its socket, server or Worker. */
const ownerOf = (handle) => handle[Object.getOwnPropertySymbols(handle).find((key) => key.description === 'owner_symbol') ?? ''];

/** @param {import('node:worker_threads').Worker} thread */
function endThread(thread) {
  for (const output of [thread.stdout, thread.stderr]) output.unpipe();
  // Loggers take the end of their thread for an error.
  return thread.removeAllListeners().on('error', ignore).terminate();
}

/**
 * @param {Map<any, string>} resources The trial's timers and handles, with their types.
 * @param {import('node:worker_threads').Worker[]} threads
 */
exports.closeLeftovers = async (resources, threads) => {
  const sockets = [...resources].filter(([handle, type]) => type.startsWith('TCP') && isOpen(handle)).map(([handle]) => ownerOf(handle));
  const running = threads.splice(0).filter((thread) => thread.threadId >= 0);
  if (sockets.length + running.length === 0) return;
  // The tests are over, so nothing that their listeners do now is a result.
  await quietly(async () => {
    process.on('uncaughtException', ignore).on('unhandledRejection', ignore);
    for (const socket of sockets) (socket?.destroy ?? socket?.close)?.call(socket);
    await Promise.all(running.map(endThread));
    for (let turn = 0; turn < TURNS; turn++) await setImmediate();
    process.off('uncaughtException', ignore).off('unhandledRejection', ignore);
  });
};
