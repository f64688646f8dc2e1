"""Plays the commands of standard input, one a tick, and prints what compare.py reads."""
import dataclasses
import json
import sys
import typing

import agro


def value(word: str) -> object:
    try:
        return json.loads(word)
    except ValueError:
        return word


with agro.connect(events=typing.get_args(agro.EventKind)[1:]) as world:
    for line in sys.stdin:
        name, *words = line.split()
        options = dict(word.split('=') for word in words if '=' in word)
        command = getattr(world, 'open_instance' if name == 'open' else name)
        command(*(value(word) for word in words if '=' not in word), **{key: value(options[key]) for key in options})
        world.step()
        print(json.dumps({'events': list(world.events(0)), 'entities': world.dump()}, default=dataclasses.asdict))
