// A world as a game sees it: commands, promises of replies, and an EventEmitter of what happens.
'use strict';
const { lendArea } = require('./area');
const { Commands } = require('./commands');
const { AgroError } = require('./errors');
const memory = require('./memory');
const { Mirror } = require('./mirror');
const { DUMP_IDS_MAX } = require('./native');
const { words } = require('./types');
const values = require('./values');

const NOTICES = ['connected', 'disconnected', 'gap', 'new_world', 'ack', 'mirror'];
const EMITTED = [...words.event_kind.slice(1), ...NOTICES, 'event', 'error'];

/**
 * @typedef {import('./link').Event} Event
 * @typedef {{ [One in Event as One['kind']]: One } & { event: Event, error: AgroError }} Emitted
 */

/** Emits each event under its kind and as 'event'. It keeps the process alive until `close`. */
class World extends Commands {
  /**
   * Made by `launch` and `connect`.
   * @param {import('./link').Link} link
   * @param {string[]} unsent the kinds of event that were not asked for
   */
  constructor(link, unsent) {
    super(link);
    super.on('newListener', (kind) => {
      if (unsent.includes(kind)) throw new RangeError(`no '${kind}' will come: open the world with also: ['${kind}']`);
      if (kind === 'mirror' && !link.settings.hasMirror) {
        throw new RangeError("no 'mirror' will come: open the world with mirror: true");
      }
      const isNodesOwn = typeof kind === 'symbol' || kind === 'newListener' || kind === 'removeListener';
      if (!isNodesOwn && !EMITTED.includes(kind)) {
        throw new RangeError(`a world emits no '${kind}', only ${EMITTED.join(', ')}`);
      }
    });
    link.start((event) => {
      this._announce(event.kind, event);
      this._announce('event', event);
    }, (error) => this._announce('error', error));
  }

  /**
   * What a listener throws is still uncaught, but costs nobody the rest of the tick.
   * @private
   * @param {string} name
   * @param {Event | AgroError} news
   */
  _announce(name, news) {
    try {
      this.emit(name, news);
    } catch (error) {
      process.nextTick(() => {
        throw error;
      });
    }
  }

  /**
   * @template {keyof Emitted} Kind
   * @param {Kind} kind
   * @param {(event: Emitted[Kind]) => void} listener
   * @returns {this}
   */
  on(kind, listener) {
    return super.on(kind, listener);
  }

  /**
   * @template {keyof Emitted} Kind
   * @param {Kind} kind
   * @param {(event: Emitted[Kind]) => void} listener
   * @returns {this}
   */
  once(kind, listener) {
    return super.once(kind, listener);
  }

  /** Also ends a launched cluster. Batches not yet acknowledged may or may not apply: `flush` first. */
  close() {
    this._link.close();
  }

  /** Sends the commands so far as one batch, and returns its number without waiting. */
  send() {
    return this._link.post('agro_send');
  }

  /** Drops the commands that have not been sent. */
  discard() {
    this._link.library.agro_discard(this._link.handle);
  }

  /** Sends, and resolves once the batch has applied. On a stepped cluster that takes another client's step. */
  flush() {
    return this._link.step(0);
  }

  /** On a stepped cluster: sends, and resolves once the ticks have run and the mirror is current. */
  async step(ticks = 1) {
    return this._link.step(values.number('ticks', ticks, 1, 1, 2 ** 32 - 1));
  }

  /**
   * Those entities, or one instance, or all; by rising id. Unknown ids are left out.
   * @param {(bigint | number)[] | { instance: bigint | number }} [which]
   */
  async dump(which) {
    let reply;
    if (which === undefined) {
      reply = this._link.ask('agro_dump_all');
    } else if (Array.isArray(which)) {
      values.number('the number of ids', which.length, 1, 1, DUMP_IDS_MAX);
      reply = this._link.ask('agro_dump', BigUint64Array.from(which, (id) => values.key('id', id, 1n)), which.length);
    } else {
      values.options(which, ['instance']);
      reply = this._link.ask('agro_dump_instance', values.key('instance', which.instance));
    }
    return (await reply).entities.sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  async hash() {
    return (await this._link.ask('agro_hash')).hash;
  }

  /**
   * As `agro reload`. Resolves to what the cluster says it did.
   * @param {{ spawns?: boolean, dryRun?: boolean }} [options]
   */
  async reload(options = {}) {
    values.options(options, ['spawns', 'dryRun']);
    const { spawns = false, dryRun = false } = options;
    if (values.flag('dryRun', dryRun) > values.flag('spawns', spawns)) throw new RangeError('dryRun needs spawns');
    return (await (spawns ? this._link.ask('agro_reload_spawns', dryRun) : this._link.ask('agro_reload'))).detail;
  }

  /**
   * Resolves once events are those of this area; null is the whole world.
   * @param {values.Area | null} area
   */
  async watch(area) {
    const loan = new memory.Loan();
    try {
      await this._link.ask('agro_watch', lendArea(area, loan));
    } finally {
      loan.free();
    }
  }

  get mirror() {
    if (!this._link.settings.hasMirror) {
      throw new AgroError('there is no mirror: open the world with mirror: true', 'argument');
    }
    return new Mirror(this._link);
  }

  /** @returns {number} the commands that have not been sent, which is also the row that the next will have */
  get batchSize() {
    return this._link.library.agro_batch_size(this._link.handle);
  }

  /** @returns {number} */
  get unacknowledged() {
    return this._link.library.agro_unacknowledged(this._link.handle);
  }

  /** @returns {boolean} */
  get connected() {
    return this._link.world.connected;
  }

  /** @returns {boolean} whether, as the connection was made, this name had a lease that had not run out */
  get leaseKept() {
    return this._link.world.lease_kept;
  }

  get tickSeconds() {
    return this._link.world.tick_us / 1e6;
  }

  /** Of the first tick whose events have not been received. */
  get time() {
    const { next_tick, tick_us } = this._link.world;
    return next_tick * tick_us / 1e6;
  }

  /** @returns {string[]} */
  get templates() {
    const { templates, template_count } = this._link.world;
    return memory.array(templates, 'str', template_count);
  }

  /** @returns {string[]} */
  get factions() {
    const { factions, faction_count } = this._link.world;
    return memory.array(factions, 'str', faction_count);
  }

  /** @returns {string[]} */
  get abilities() {
    const { abilities, ability_count } = this._link.world;
    return memory.array(abilities, 'str', ability_count);
  }
}

module.exports = { World };
