#!/usr/bin/env bash
# The game loop in C, and that commands.txt has every command and option that the bindings were generated with.
source tests/bindings/setup.sh
save_wolf c wolf.c
clang-format --style="file:$CHECKOUT/.clang-format" --dry-run -Werror wolf.c
build_client cc -std=c11 wolf.c -o wolf
check_wolf ./wolf

PYTHONPATH=$CHECKOUT/client/generator "$PYTHON" - <<'END'
from model import read_model

model, lines = read_model(), open('commands.txt', encoding='utf-8').read().splitlines()
for command in model.commands:
    uses = ' '.join(line for line in lines if line.split()[0] == model.enums['op'].words[command.op])
    assert uses, f'tests/bindings/commands.txt lacks {command.name}'
    for argument in command.arguments:
        assert argument.required or f' {argument.name}=' in uses, f'commands.txt lacks {command.name} {argument.name}='
END
