// A line-by-line conversation over a loopback socket. Standard input and output
// belong to the tests.
'use strict';

const net = require('node:net');

class Channel {
  /** @param {net.Socket} socket */
  constructor(socket) {
    this.socket = socket.setEncoding('utf8').setNoDelay();
    this.text = '';
    this.closed = false;
    this.wake = () => {};
    socket.on('data', (text) => {
      this.text += text;
      this.wake();
    });
    socket.on('error', () => {});
    socket.on('close', () => {
      this.closed = true;
      this.wake();
    });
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
    while (!this.text.includes('\n') && !this.closed) {
      await new Promise((resolve) => (this.wake = () => resolve(undefined)));
    }
    this.socket.unref();
    const end = this.text.indexOf('\n');
    if (end < 0) return undefined;
    const line = this.text.slice(0, end);
    this.text = this.text.slice(end + 1);
    return line;
  }
}

const exit = process.exit.bind(process);

/** Where cupel waits for this process, if it is to serve trials. */
const address = process.env.CUPEL_CHANNEL;
delete process.env.CUPEL_CHANNEL;

/**
 * Runs a trial each time that cupel asks, for as long as the process stays clean.
 * @param {() => Promise<boolean>} trial Tells whether another may follow.
 * @returns {Promise<never>}
 */
async function serve(trial) {
  const channel = Channel.dial(String(address));
  while (await channel.receive()) {
    channel.send((await trial()) ? 'clean' : 'spent');
  }
  return exit();
}

module.exports = { Channel, serve, serving: address !== undefined };
