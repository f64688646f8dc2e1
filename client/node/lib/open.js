// Opening a world. agro_open may wait, so it runs off the event loop.
'use strict';
const { promisify } = require('util');
const { lendArea } = require('./area');
const { load } = require('./library');
const { Link, readError } = require('./link');
const { Loan } = require('./memory');
const { DURATION_MAX_US, USUAL_EVENTS, structs } = require('./native');
const { words } = require('./types');
const values = require('./values');
const { World } = require('./world');

/**
 * @typedef {(import('./types').EventKind | 'ack')[]} Kinds
 * @typedef {{ name?: string, mirror?: boolean, events?: Kinds, also?: Kinds, area?: values.Area, lease?: number,
 *   timeout?: number }} Options
 * @typedef {Options & { workers?: number, data?: string, stepped?: boolean }} LaunchOptions
 * @typedef {Options & { address?: string, dir?: string, keyFile?: string, serverKeyFile?: string, secretKey?: string,
 *   serverKey?: string, wait?: number }} ConnectOptions
 */
const OPTIONS = ['name', 'mirror', 'events', 'also', 'area', 'lease', 'timeout'];

/** @type {(name: string, value: unknown) => string | undefined} */
const textIfGiven = (name, value) => (value === undefined ? value : values.text(name, value));

/** @type {(options: Options) => bigint} */
const eventBits = ({ events, also = [] }) => {
  if (!Array.isArray(events || []) || !Array.isArray(also)) throw new TypeError('events and also take arrays of kinds');
  return [...events || [], ...also].filter((kind) => kind !== 'ack')
    .map((kind) => 2n << BigInt(values.choice('a kind of event', kind, words.event_kind.slice(1))))
    .reduce((bits, bit) => bits | bit, events ? 0n : USUAL_EVENTS);
};

/**
 * @param {Options} options
 * @param {Record<string, unknown>} members more of agro_config_t
 */
async function open(options, members) {
  const { name, mirror = false, events = [], also = [], area, lease = 0, timeout = 30 } = options;
  const bits = eventBits(options);
  const settings = {
    hasMirror: Boolean(values.flag('mirror', mirror)),
    wantsAcks: [...events, ...also].includes('ack'),
    stepsAlone: Boolean(members.stepped),
    timeoutMs: values.milliseconds('timeout', timeout),
  };
  const library = load();
  const loan = new Loan();
  try {
    const config = loan.take(structs.config, 1);
    const error = loan.take(structs.error, 1);
    library.agro_config_init(config, structs.config.size);
    loan.fill(config, structs.config, {
      ...members,
      name: textIfGiven('name', name),
      mirror,
      events: bits,
      area: lendArea(area, loan),
      lease_us: values.number('lease', lease, 1e6, 0, DURATION_MAX_US),
    });
    const handle = await promisify(library.agro_open.async)(config, error);
    if (!handle) throw readError(error);
    const unsent = words.event_kind.filter((_, kind) => kind && !(bits >> BigInt(kind) & 1n));
    return new World(new Link(library, handle, settings), unsent);
  } finally {
    loan.free();
  }
}

/**
 * Starts a private cluster, which ends with the world or this process.
 * @param {string} [worldFile]
 * @param {LaunchOptions} [options]
 */
async function launch(worldFile = '', options = {}) {
  values.options(options, [...OPTIONS, 'workers', 'data', 'stepped']);
  const { workers = 0, data, stepped = false } = options;
  return open(options, {
    launch: values.text('worldFile', worldFile),
    workers: values.number('workers', workers, 1, 0, 2 ** 32 - 1),
    data: textIfGiven('data', data),
    stepped: Boolean(values.flag('stepped', stepped)),
  });
}

/**
 * Connects to a running cluster, at an address or by its run folder.
 * @param {ConnectOptions} [options]
 */
async function connect(options = {}) {
  values.options(options, [...OPTIONS, 'address', 'dir', 'keyFile', 'serverKeyFile', 'secretKey', 'serverKey', 'wait']);
  const { wait = 5 } = options;
  return open(options, {
    address: textIfGiven('address', options.address),
    dir: textIfGiven('dir', options.dir),
    key_file: textIfGiven('keyFile', options.keyFile),
    server_key_file: textIfGiven('serverKeyFile', options.serverKeyFile),
    secret_key: textIfGiven('secretKey', options.secretKey),
    server_key: textIfGiven('serverKey', options.serverKey),
    wait_ms: values.milliseconds('wait', wait),
  });
}

module.exports = { connect, launch };
