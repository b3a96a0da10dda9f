// The asynchronous resources, beside timers, that can keep a process alive.
'use strict';

exports.HANDLES = /^(TCP|TCPSERVER|UDP|PIPE|PIPESERVER|FSEVENT|PROCESS)WRAP$|^(STATWATCHER|WORKER)$/;

/**
 * Only a handle that is open takes a reference.
 * @param {{ ref(): void, unref(): void, hasRef(): boolean }} handle
 */
exports.isOpen = (handle) => {
  if (handle.hasRef()) return true;
  handle.ref();
  const open = handle.hasRef();
  handle.unref();
  return open;
};
