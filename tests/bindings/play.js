// Plays the commands of standard input, one a tick, and prints what compare.py reads.
'use strict';
const fs = require('fs');
const agro = require('agro');
const { words } = require('agro/lib/types');

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

function value(word) {
  if (word === 'true') return true;
  if (Number.isNaN(Number(word))) return word;
  return Number(word) > Number.MAX_SAFE_INTEGER ? BigInt(word) : Number(word);
}

async function main() {
  const world = await agro.connect({ events: words.event_kind.slice(1) });
  const events = [];
  world.on('event', (event) => events.push(event));
  for (const line of fs.readFileSync(0, 'utf8').trim().split('\n')) {
    const [name, ...rest] = line.split(' ').map((word) => word.split('='));
    const options = rest.filter((word) => word.length > 1).map(([key, word]) => [camel(key), value(word)]);
    const plain = rest.filter((word) => word.length === 1).map(([word]) => value(word));
    world[name[0] === 'open' ? 'openInstance' : camel(name[0])](...plain, Object.fromEntries(options));
    await world.step();
    const tick = { events: events.splice(0), entities: await world.dump() };
    console.log(JSON.stringify(tick, (_, item) => (typeof item === 'bigint' ? String(item) : item)));
  }
  world.close();
}

main();
