// Compiles only if the package's types accept what is right and turn down what is wrong.
import * as agro from 'agro';

export async function play(): Promise<agro.Entity[]> {
  const world: agro.World = await agro.launch('world.ini', { also: ['leg'], area: { rectangle: [0, 0, 1, 1] } });
  world.damage(101n, 1, 50, { kind: 'spell' });
  world.clear({ client: 'realm' });
  world.on('target', (event) => event.target + 1n);
  world.on('event', (event) => event.kind === 'cast' && event.ability.length);
  // @ts-expect-error: no such kind of damage
  world.damage(101, 1, 50, { kind: 'fire' });
  // @ts-expect-error: no such field in this event
  world.on('spawned', (event) => event.target);
  // @ts-expect-error: no such event
  world.on('spawn', () => {});
  // @ts-expect-error: it may be missing
  world.mirror.get(1).x;
  return world.dump();
}
