// The asynchronous resources, beside timers, that can keep a process alive.
'use strict';

exports.HANDLES = /^(TCP|TCPSERVER|UDP|PIPE|PIPESERVER|FSEVENT|PROCESS)WRAP$|^(STATWATCHER|WORKER)$/;
