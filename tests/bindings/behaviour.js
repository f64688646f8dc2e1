// The npm package against real clusters.
'use strict';
const assert = require('assert').strict;
const { execFileSync, spawn } = require('child_process');
const { once } = require('events');
const { test } = require('node:test');
const agro = require('agro');

const BIG = 2n ** 64n - 1n;

/** Runs `body` beside a cluster, which then ends by a kill. Clients wait for it to be ready. */
async function withCluster(options, body) {
  const cluster = spawn('agro', ['run', 'world.ini', '--stepped', '--workers', '1', ...options], { stdio: 'ignore' });
  try {
    return await body();
  } finally {
    cluster.kill('SIGKILL');
    await once(cluster, 'exit');
  }
}

/** The world, closed when the test ends, and its events so far. */
async function opened(t, opening) {
  const world = await opening;
  const events = [];
  t.after(() => world.close());
  world.on('event', (event) => events.push(event));
  return { world, events };
}

const launch = (t, options) => opened(t, agro.launch('world.ini', { workers: 1, stepped: true, ...options }));
const connect = (t, options) => opened(t, agro.connect({ wait: 60, ...options }));
const ids = (items) => items.map(({ id }) => id);

function fight(world, template = 'ogre') {
  world.spawn(1, template, 0, 0);
  world.spawn(BIG, 'player', 2, 0);
  world.damage(BIG, 1, 50);
}

test('a bad argument is named and adds nothing', async (t) => {
  const { world } = await launch(t);
  for (const [error, name, ...given] of [
    [/RangeError: x must/, 'move', 1, NaN, 0],
    [/RangeError: y must/, 'move', 1, 0, -Infinity],
    [/RangeError: z must/, 'move', 1, 0, 0, { z: 10000000.01 }],
    [/TypeError: x must/, 'move', 1, '2', 0],
    [/TypeError: y must/, 'move', 1, 2],
    [/RangeError: id must/, 'despawn', 0],
    [/RangeError: id must/, 'despawn', BIG + 1n],
    [/RangeError: id must.*bigint/, 'despawn', 2 ** 53],
    [/TypeError: id must/, 'despawn', '1'],
    [/RangeError: pack must/, 'spawn', 1, 'ogre', 0, 0, { pack: -1 }],
    [/RangeError: route must/, 'spawn', 1, 'ogre', 0, 0, { route: 'a\0b' }],
    [/TypeError: there is no option max_hp/, 'spawn', 1, 'ogre', 0, 0, { max_hp: 5 }],
    [/TypeError: template must/, 'spawn', 1, null, 0, 0],
    [/RangeError: amount must be a whole/, 'damage', 1, 2, 0.5],
    [/RangeError: kind must be one of melee/, 'damage', 1, 2, 3, { kind: 'fire' }],
    [/TypeError: options must/, 'damage', 1, 2, 3, 'spell'],
    [/RangeError: seconds must/, 'taunt', 1, 2, -1],
    [/TypeError: hidden must/, 'update', 1, { hidden: 'no' }],
    [/RangeError: source must/, 'scaleThreat', 0, 1, 2],
    [/scope/, 'clear'],
    [/scope/, 'clear', 'some'],
    [/scope/, 'clear', 'instance'],
    [/scope/, 'clear', { instance: undefined }],
    [/scope/, 'clear', { instance: 1, client: 'a' }],
  ]) {
    assert.throws(() => world[name](...given), error);
    assert.equal(world.batchSize, 0);
  }
  await assert.rejects(world.step(0), /ticks must/);
  await assert.rejects(world.dump([]), /number of ids/);
  await assert.rejects(world.watch({ instances: [] }), /number of instances/);
  assert.throws(() => world.on('leg', () => {}), /also: \['leg'\]/);
  assert.throws(() => world.on('targt', () => {}), /RangeError: .*no 'targt'.* target,/);
  assert.throws(() => world.prependOnceListener('none', () => {}), /emits no 'none'/);
  assert.throws(() => world.once('mirror', () => {}), /mirror: true/);
  fight(world);
  await assert.rejects(world.flush(), { code: 'argument', message: /use step/ });
  assert.equal(world.batchSize, 3);
  assert.deepEqual((await world.step()).refusals, []);
});

test('a refused command is named by its row', async (t) => {
  const { world } = await launch(t, { also: ['ack'] });
  world.despawn(5);
  world.discard();
  fight(world);
  world.despawn(77);
  const [[refused], [notice], ack] = await Promise.all([once(world, 'refused'), once(world, 'ack'), world.step()]);
  assert.deepEqual(ack.refusals, [{ row: 3, reason: 'unknown_id' }]);
  assert.deepEqual([refused.command, refused.id, refused.batch, refused.row], ['despawn', 77n, ack.number, 3]);
  assert.deepEqual(notice.ack, ack);
});

test('the mirror follows a fight', async (t) => {
  const { world, events } = await launch(t, { mirror: true });
  fight(world, 'lich');
  await Promise.all([world.step(4), world.step(6)]);
  assert.deepEqual([world.time, ids(world.mirror.all()).sort(), world.mirror.get(2)], [0.5, [1n, BIG], undefined]);
  const lich = world.mirror.get(1);
  assert.deepEqual([lich.template, lich.state, lich.target, lich.hp], ['lich', 'combat', BIG, 8950]);
  assert.equal(world.mirror.get(BIG).x, 2);
  assert.deepEqual(ids(events.filter(({ change }) => change === 'added')), [1n, BIG]);
  assert.deepEqual(events.filter(({ kind }) => kind === 'cast').map(({ ability }) => ability), ['bolt']);
  assert(world.abilities.includes('bolt') && world.templates.includes('lich') && world.factions.includes(lich.faction));
});

test('only the chosen events of the chosen area come', async (t) => {
  const { world, events } = await launch(t, { events: ['spawned'], area: { instances: [BIG] } });
  for (const [first, area, wanted] of [[10, { rectangle: [-1.5, -1, -1.25, 1] }, [10n]], [20, null, [21n]]]) {
    world.spawn(first, 'ogre', 0, 0, { instance: BIG });
    world.spawn(first + 1, 'ogre', -1.25, 0);
    world.kill(first);
    await world.step();
    assert.deepEqual(ids(events.splice(0)), wanted);
    await world.watch(area);
  }
  assert.deepEqual(ids(await world.dump({ instance: BIG })), [10n, 20n]);
  assert.deepEqual(ids(await world.dump([21, 99, 10n])), [10n, 21n]);
});

test('orders and hashes are answered', async (t) => {
  const { world } = await launch(t);
  const empty = await world.hash();
  fight(world);
  await world.step();
  assert.notEqual(await world.hash(), empty);
  assert.equal(typeof await world.reload({ spawns: true, dryRun: true }), 'string');
});

test('a listener may close the world, which then throws', async (t) => {
  const { world, events } = await launch(t, { mirror: true });
  const { mirror } = world;
  world.on('spawned', () => world.close());
  fight(world);
  await assert.rejects(world.step(), { code: 'closed' });
  assert.equal(events.length, 1);
  for (const use of [() => world.despawn(1), () => world.send(), () => world.time, () => mirror.get(1)]) {
    assert.throws(use, { name: 'AgroError', code: 'closed' });
  }
  await assert.rejects(world.dump(), { code: 'closed' });
});

test('failures name their cause', async (t) => {
  await assert.rejects(agro.launch('missing.ini'), /AgroError: .*missing.ini/);
  await assert.rejects(agro.launch('', { also: ['lag'] }), /kind of event/);
  await assert.rejects(agro.connect({ wait: 0.01 }), { code: 'not_connected' });
  const { world } = await launch(t, { stepped: false });
  assert.throws(() => world.mirror, /mirror: true/);
  await assert.rejects(world.step(), { code: 'not_stepped' });
  assert.equal((await world.flush()).refused, 'none');
});

test('a restart with data loses nothing, and one without is a new world', async (t) => {
  const { world, events, gone } = await withCluster(['--data', 'node-data'], async () => {
    const client = await connect(t, { mirror: true });
    fight(client.world, 'lich');
    await client.world.step();
    return { ...client, gone: once(client.world, 'disconnected') };
  });
  const notices = () => events.splice(0).map(({ kind }) => kind).filter((kind) => /^(connected|new_world)/.test(kind));
  await gone;
  world.damage(BIG, 1, 7);
  world.send();
  await withCluster(['--data', 'node-data'], () => world.step());
  assert.deepEqual([world.mirror.get(1).hp, notices()], [8943, ['connected']]);
  await withCluster([], async () => {
    await assert.rejects(world.step(), { code: 'lost' });
    await world.step();
  });
  assert.deepEqual([world.mirror.size, world.time, notices()], [0, 0.05, ['connected', 'new_world']]);
});

test('each step runs its own ticks, whoever else has stepped', (t) => withCluster([], async () => {
  const { world } = await connect(t);
  for (const [ticks, first] of [[10, 5], [1, 20]]) {
    execFileSync('agro', ['step', '5']);
    assert.equal(Number((await world.step(ticks)).tick), first);
    assert.equal(Math.round(world.time / world.tickSeconds), first + ticks);
  }
  const { world: idle } = await connect(t, { timeout: 0.05 });
  await assert.rejects(idle.flush(), { code: 'timeout', message: /no client has stepped/ });
}));

test('a lease ends the players of a client that has gone', (t) => withCluster([], async () => {
  const { world, events } = await connect(t, { events: ['despawned'] });
  const { world: realm } = await connect(t, { name: 'realm', lease: 0.1 });
  assert.equal(realm.leaseKept, false);
  fight(realm);
  await realm.step();
  realm.close();
  for (const deadline = Date.now() + 60000; !events.length && Date.now() < deadline;) await world.step();
  assert.deepEqual(ids(await world.dump()), [1n]);
}));

test('a replaced client fails, and a silent cluster times out', async (t) => {
  const second = await withCluster([], async () => {
    const { world: first } = await connect(t, { name: 'realm' });
    const failure = once(first, 'error');
    const { world } = await connect(t, { name: 'realm', timeout: 0.05 });
    assert.equal((await failure)[0].code, 'replaced');
    return world;
  });
  await assert.rejects(second.hash(), { code: 'timeout' });
});
