// One agro_client_t: calls into it, and sorts what comes back into events and replies. It never waits.
'use strict';
const koffi = require('koffi');
const { AgroError } = require('./errors');
const memory = require('./memory');
const { structs } = require('./native');
const types = require('./types');
const values = require('./values');

const MESSAGES_AT_ONCE = 256; // so that a busy cluster cannot hold the event loop

/**
 * @typedef {types.WorldEvent
 *   | { kind: 'connected', id: bigint } | { kind: 'disconnected', id: bigint, detail: string }
 *   | { kind: 'gap', id: bigint, detail: string } | { kind: 'new_world', id: bigint }
 *   | { kind: 'ack', id: bigint, ack: types.Ack } | { kind: 'mirror', id: bigint, change: types.ChangeKind }} Event
 */

/** To a batch, a question or an order that somebody waits for. */
class Reply {
  /** @param {{ number?: bigint, tag?: bigint, ticks?: number, world?: unknown }} key only a step has `ticks` */
  constructor({ number = 0n, tag = 0n, ticks = 0, world }) {
    this.number = number;
    this.tag = tag;
    this.ticks = ticks;
    this.world = world;
    /** @type {types.Ack | undefined} */
    this.ack = undefined;
    /** @type {types.Entity[]} */
    this.entities = [];
    this.detail = '';
    this.hash = 0n;
    this.done = false;
    /** @type {Error | undefined} */
    this.error = undefined;
    this.settle = () => {};
  }
}

/** @type {(pointer: unknown) => AgroError} */
const readError = (pointer) => {
  const raw = memory.read(pointer, structs.error);
  return new AgroError(raw.message, values.word(types.words.status, raw.code));
};

/** @type {(ack: types.Ack) => AgroError | undefined} */
const ackError = (ack) => {
  if (ack.lost || ack.unknown) {
    return new AgroError(ack.detail || 'the batch may not have applied', ack.lost ? 'lost' : 'unknown');
  }
  return ack.refused === 'none' ? undefined : new AgroError(`${ack.refused}: ${ack.detail}`, ack.refused);
};

class Link {
  /**
   * @param {Record<string, any>} library
   * @param {unknown} handle
   * @param {{ hasMirror: boolean, wantsAcks: boolean, stepsAlone: boolean, timeoutMs: number }} settings
   */
  constructor(library, handle, settings) {
    this.library = library;
    this.settings = settings;
    this.openHandle = handle;
    /** @type {boolean} */
    this.wasGreeted = this.world.connected;
    /** @type {Reply[]} */
    this.replies = [];
    /** @type {NodeJS.Timeout | undefined} */
    this.silence = undefined;
    /** @type {{ close(): void } | undefined} */
    this.watcher = undefined;
    /** @type {{ onEvent(event: Event): void, onFailure(error: AgroError): void }} */
    this.listener = { onEvent() {}, onFailure() {} };
  }

  get handle() {
    if (!this.openHandle) throw new AgroError('this world is closed', 'closed');
    return this.openHandle;
  }

  /** A copy of the agro_world_t. */
  get world() {
    return memory.read(this.library.agro_world(this.handle), structs.world);
  }

  /**
   * @param {(event: Event) => void} onEvent
   * @param {(error: AgroError) => void} onFailure
   */
  start(onEvent, onFailure) {
    this.listener = { onEvent, onFailure };
    // From an immediate, promises and exceptions behave as in any of Node's own callbacks.
    const receive = () => this.receive();
    this.watcher = koffi.node.poll(this.library.agro_fd(this.handle), { readable: true }, () => setImmediate(receive));
  }

  /** @param {Error} [cause] for those who wait */
  close(cause = new AgroError('this world is closed', 'closed')) {
    if (!this.openHandle) return;
    if (this.watcher) this.watcher.close();
    this.library.agro_close(this.openHandle);
    this.openHandle = null;
    this.failReplies(cause);
  }

  /**
   * Every argument has been checked by now, so a command goes in whole or not at all.
   * @param {number} op
   * @param {bigint | number} id
   * @param {bigint | number} other
   * @param {bigint | number} amount
   * @param {number} x
   * @param {number} y
   * @param {[number, bigint | number | string | undefined][]} options
   */
  add(op, id, other, amount, x, y, ...options) {
    const { handle, library } = this;
    library.agro_command(handle, op, id, other, values.signed(amount), x, y);
    for (const [option, value] of options) {
      if (typeof value === 'string') library.agro_with_name(handle, option, value);
      else if (value !== undefined) library.agro_with(handle, option, values.signed(value));
    }
  }

  /**
   * Calls a function that ends with the place for a number or a tag.
   * @type {(name: string, ...given: unknown[]) => bigint}
   */
  post(name, ...given) {
    const number = new BigUint64Array(1);
    if (this.library[name](this.handle, ...given, number)) throw readError(this.library.agro_last_error(this.handle));
    return number[0];
  }

  /** @type {(name: string, ...given: unknown[]) => Promise<Reply>} */
  ask(name, ...given) {
    return this.expect(new Reply({ tag: this.post(name, ...given) }));
  }

  /** @param {number} ticks with 0, a plain batch */
  async step(ticks) {
    const { id } = this.world;
    if (!ticks && this.settings.stepsAlone) {
      throw new AgroError('flush() would wait for ever, since this world runs only when you step it: use step()',
        'argument');
    }
    const reply = await this.expect(new Reply({ number: this.post('agro_step_by', ticks), ticks, world: id }));
    return /** @type {types.Ack} */ (reply.ack);
  }

  /** @type {(reply: Reply) => Promise<Reply>} */
  expect(reply) {
    const { timeoutMs } = this.settings;
    if (!this.silence && timeoutMs >= 0) this.silence = setTimeout(() => this.giveUp(), timeoutMs);
    this.replies.push(reply);
    return new Promise((resolve, reject) => {
      reply.settle = () => (reply.error ? reject(reply.error) : resolve(reply));
    });
  }

  giveUp() {
    // If it was this process that stalled, the cluster's word is there to be read.
    if (this.receive() || !this.replies.length) return;
    const seconds = this.settings.timeoutMs / 1000;
    const { connected, stepped } = this.world;
    const needsStep = connected && stepped && this.replies.every(({ number, ticks }) => number && !ticks);
    this.failReplies(new AgroError(needsStep
      ? `no client has stepped the cluster for ${seconds} s, and a batch applies only in a step: use step()`
      : `the cluster has said nothing for ${seconds} s`, 'timeout'));
  }

  /** @param {Error} cause */
  failReplies(cause) {
    for (const reply of this.replies) reply.error = cause;
    this.settleReplies();
  }

  settleReplies() {
    this.replies = this.replies.filter((reply) => {
      const isOver = reply.error || (reply.done && (!reply.ticks || this.hasStepped(reply)));
      if (isOver) reply.settle();
      return !isOver;
    });
    if (!this.replies.length) {
      clearTimeout(this.silence);
      this.silence = undefined;
    }
  }

  /** @param {Reply} step */
  hasStepped({ ack, ticks }) {
    if (!ack || this.world.next_tick < Number(ack.tick) + ticks) return false;
    return !this.settings.hasMirror || this.library.agro_mirror_is_current(this.handle);
  }

  /** @returns {boolean} whether the cluster has said anything */
  receive() {
    let hasHeard = false;
    for (let count = 0; count < MESSAGES_AT_ONCE && this.openHandle; count++) {
      const message = memory.read(this.library.agro_poll(this.handle, 0), structs.message);
      const type = values.word(types.words.message_type, message.type);
      if (type === 'none') break;
      if (type === 'failed') {
        const error = readError(message.error);
        const wasAwaited = this.replies.length > 0;
        this.close(error);
        if (!wasAwaited) this.listener.onFailure(error);
        break;
      }
      if (type !== 'disconnected') hasHeard = true;
      // All are copied first, since a listener may close the world.
      for (const event of this.read(type, message)) {
        if (this.openHandle) this.listener.onEvent(event);
      }
    }
    if (hasHeard && this.silence) this.silence.refresh();
    this.settleReplies();
    return hasHeard;
  }

  /** @type {(type: types.MessageType, message: any) => Event[]} */
  read(type, message) {
    switch (type) {
      case 'tick': {
        const { world } = this;
        const time = message.tick * world.tick_us / 1e6;
        const events = memory.array(message.events, structs.event, message.event_count);
        return events.map((raw) => types.eventReaders[raw.kind](raw, world, time));
      }
      case 'ack':
        return this.readAck(types.readAck(memory.read(message.ack, structs.ack), null));
      case 'answer':
        this.readAnswer(memory.read(message.answer, structs.answer));
        return [];
      case 'mirror':
        return memory.array(message.changes, structs.change, message.change_count)
          .map((raw) => ({ kind: 'mirror', id: BigInt(raw.id), change: types.words.change_kind[raw.kind] }));
      case 'connected': {
        this.loseStepsOfOtherWorlds();
        const isNews = !this.wasGreeted;
        this.wasGreeted = false;
        return isNews ? [{ kind: 'connected', id: 0n }] : [];
      }
      case 'disconnected':
        return [{ kind: 'disconnected', id: 0n, detail: readError(message.error).message }];
      case 'gap':
        return [{ kind: 'gap', id: 0n, detail: `events are missing from tick ${message.tick}` }];
      case 'new_world':
        return [{ kind: 'new_world', id: 0n }];
      default:
        return [];
    }
  }

  /** Before anyone hears of the connection, and steps the new world. */
  loseStepsOfOtherWorlds() {
    const { id } = this.world;
    for (const reply of this.replies.filter(({ ticks, world }) => ticks && world !== id)) {
      reply.error = new AgroError('the cluster lost its world', 'lost');
    }
  }

  /** @type {(ack: types.Ack) => Event[]} */
  readAck(ack) {
    const reply = this.replies.find(({ number }) => number === ack.number);
    const error = ackError(ack);
    if (reply) Object.assign(reply, { ack, error, done: true });
    return this.settings.wantsAcks || (error && !reply) ? [{ kind: 'ack', id: 0n, ack }] : [];
  }

  /** @param {any} raw */
  readAnswer(raw) {
    const reply = this.replies.find(({ tag }) => tag === BigInt(raw.tag));
    if (!reply) return;
    if (raw.first) Object.assign(reply, { entities: [], detail: '' });
    const { world } = this;
    for (const entity of memory.pointedTo(raw.entities, structs.entity, raw.entity_count)) {
      reply.entities.push(types.readEntity(entity, world));
    }
    Object.assign(reply, { detail: reply.detail + raw.detail, hash: BigInt(raw.hash), done: raw.last });
    if (raw.refused) {
      const reason = values.word(types.words.reason, raw.refused);
      reply.error = new AgroError(`${reason}: ${reply.detail}`, reason);
    }
  }
}

module.exports = { Link, readError };
