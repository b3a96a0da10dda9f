// A line-by-line conversation over a loopback socket. Standard input and output
// belong to the tests.
'use strict';

const net = require('node:net');

class Channel {
  /** @param {net.Socket} socket */
  constructor(socket) {
    this.socket = socket.setNoDelay();
    const reader = require('node:readline').createInterface({ input: socket });
    socket.on('error', () => {}).on('close', () => reader.close());
    this.lines = reader[Symbol.asyncIterator]();
  }

  /**
   * Connects to "PORT:SECRET".
   * @param {string} address
   */
  static dial(address) {
    const channel = new Channel(net.connect(parseInt(address), '127.0.0.1'));
    channel.send(address);
    return channel;
  }

  /** @param {string} line */
  send(line) {
    this.socket.write(`${line}\n`);
  }

  /**
   * Waits for a line, or for the end. Only this wait keeps the process alive.
   * @returns {Promise<string | undefined>}
   */
  async receive() {
    this.socket.ref();
    const next = await this.lines.next().catch(() => undefined);
    this.socket.unref();
    return next?.value;
  }
}

const exit = process.exit.bind(process);

/** Where cupel waits for this process, if it is to serve trials. */
const address = process.env.CUPEL_CHANNEL;
delete process.env.CUPEL_CHANNEL;

/**
 * Speaks the protocol of cupel's package worker: runs a trial each time that cupel asks.
 * @param {() => Promise<boolean>} trial Tells whether another may follow.
 * @returns {Promise<never>}
 */
async function serve(trial) {
  const channel = Channel.dial(String(address));
  // The first line only asks whether the server is ready.
  for (let ready = false; await channel.receive(); ready = true) {
    channel.send(`\0cupel {"spent": ${ready && !(await trial())}}`);
  }
  return exit();
}

module.exports = { Channel, serve, serving: address !== undefined };
