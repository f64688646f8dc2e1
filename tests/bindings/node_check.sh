#!/usr/bin/env bash
# The npm tarball, installed in a project of its own.
source tests/bindings/setup.sh
echo '{}' >package.json
npm install --loglevel=error --prefer-offline --ignore-scripts --no-audit --no-fund "$BINDINGS"/agro-*.tgz \
    "@types/node@$(jq -r '.devDependencies["@types/node"]' "$CHECKOUT/client/node/package.json")"
cp "$TESTS"/{behaviour.js,play.js,typed.ts} .

block bindings '## Node' js >example.mjs
assert_exit 0 node example.mjs
assert_equal "$OUT" "1n 101n"
save_wolf js wolf.mjs
check_wolf node wolf.mjs
check_commands node play.js
node behaviour.js
check_keys node --input-type=module --eval "
    import { connect } from 'agro';
    const [address, keyFile, serverKeyFile] = process.argv.slice(-3);
    const world = await connect({ address, keyFile, serverKeyFile, wait: 60 });
    world.spawn(1, 'npc', 0, 0);
    await world.flush();
    world.close();"

assert_exit 0 node --input-type=module --eval "
    import { launch } from 'agro';
    process.on('uncaughtException', (error) => console.log(error.message));
    const world = await launch('', { workers: 1, stepped: true });
    world.on('spawned', ({ id }) => { throw new Error('a listener threw at ' + id); });
    [1, 2].forEach((id) => world.spawn(id, 'npc', 0, 0));
    await world.step();
    world.close();"
assert_equal "$OUT" $'a listener threw at 1\na listener threw at 2'

tsc --noEmit --strict --allowJs --checkJs --target es2022 --lib es2022 --module node16 typed.ts wolf.mjs example.mjs
