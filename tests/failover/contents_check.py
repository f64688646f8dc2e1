#!/usr/bin/python3
"""What a stream holds: large things, maps, no more than it must, and worlds that come and go as backups."""
import random
import subprocess

import agro
from cases import run_cases, wait_until
from cluster import AGRO, environment, run_agro
from nats_servers import ENDS_WITH_PARENT
from stage import STREAM, Stage, place_of

SMALL_PAYLOAD = 2048


def write_world(folder, seed):
    """Its map is larger than a small message. Returns the world file."""
    walls = random.Random(seed)
    rows = [''.join('#' if x % 2 and y % 2 and walls.random() < 0.8 else '.' for x in range(60)) for y in range(60)]
    (folder / 'yard.txt').write_text('\n'.join(rows) + '\n')
    (folder / 'world.ini').write_text('[template.wolf]\nwander_radius = 5\n[map.yard]\nfile = yard.txt\n')
    return folder / 'world.ini'


def populate(world, instance, count):
    """In one tick. The wolves wander, so the hash depends on the map."""
    first = instance * 1_000_000
    world.open_instance(instance, 'yard', first)
    for id in range(first + 1, first + 21):
        world.spawn(id, 'wolf', id % 20 * 2 + 0.5, 10.5, instance=instance)
    for id in range(first + 21, first + count):
        world.spawn(id, 'player', id % 1000 * 50, id // 1000 % 1000 * 50)
    assert not world.step().refusals


def hash_of(stage):
    with stage.connect() as world:
        return world.hash()


def snapshots_of(cluster):
    return cluster.stats()['data']['snapshots']


def step_until_snapshots(world, cluster, count):
    goal = snapshots_of(cluster) + count
    wait_until(lambda: world.step(10) and snapshots_of(cluster) >= goal, 'snapshots')


def take_large_things_through(stage, entities, message_bytes):
    leader = stage.start_leader(write_world(stage.folder, 1))
    standby = stage.start_standby()
    with stage.connect() as world:
        populate(world, 1, entities)
        assert leader.stats()['data']['journal_bytes'] > message_bytes
        step_until_snapshots(world, leader, 1)
        assert leader.stats()['data']['snapshot_bytes'] > message_bytes
        state = world.hash()
        assert leader.stop() == 0
        standby.await_log('ready: ')
        assert world.hash() == state
    assert standby.stop() == 0
    stage.start_leader()
    assert hash_of(stage) == state


def ticks_and_snapshots_may_be_larger_than_a_message(folder):
    with Stage(folder, '--stepped', '--snapshot-every', 1) as stage:
        take_large_things_through(stage, 70_000, 1 << 20)


def a_small_max_payload_is_kept_to(folder):
    with Stage(folder, '--stepped', '--snapshot-every', 1, config=f'max_payload: {SMALL_PAYLOAD}') as stage:
        take_large_things_through(stage, 1000, SMALL_PAYLOAD)


def a_reloaded_map_outlasts_a_takeover_and_its_file(folder):
    with Stage(folder, '--stepped', '--snapshot-every', 1, count=1, config=f'max_payload: {SMALL_PAYLOAD}') as stage:
        leader = stage.start_leader(write_world(folder, 1))
        standby = stage.start_standby()
        with stage.connect() as world:
            populate(world, 1, 30)
            write_world(folder, 2)
            world.reload()
            for name in ('world.ini', 'yard.txt'):
                (folder / name).unlink()
            leader.kill()
            populate(world, 2, 30)
            step_until_snapshots(world, standby, 3)
            state = world.hash()
            run_agro('backup', stage.place, folder / 'backup')
            standby.kill()
            stage.start_leader()
            assert world.hash() == state
            world.step(100)
            state = world.hash()
        run_agro('restore', folder / 'backup', folder / 'data')
        assert stage.running[0].stop() == 0
        stage.start_leader(place=folder / 'data')
        with stage.connect() as world:
            world.step(100)
            assert world.hash() == state
        assert (folder / 'data' / copy_name(folder, 2)).stat().st_size > SMALL_PAYLOAD


def copy_name(folder, seed):
    """That of this map's copy in a data folder, which has its checksum."""
    with agro.launch(write_world(folder, seed), data=folder / 'reference', stepped=True, workers=1):
        return next((folder / 'reference').glob('map-*')).name


def the_stream_stays_bounded_and_a_standby_that_is_passed_starts_over(folder):
    with Stage(folder, '--stepped', '--snapshot-every', 1) as stage:
        leader = stage.start_leader(write_world(folder, 1))
        standby = stage.start_standby()
        with stage.connect() as world:
            populate(world, 1, 100)
            wait_until(lambda: standby.stats()['tick'] == 1, 'the standby')
            standby.freeze()
            for _ in range(4):
                passed = stage.stream_state()['last_seq']
                step_until_snapshots(world, leader, 3)
                wait_until(lambda: stage.stream_state()['first_seq'] > passed, 'what two snapshots cover to go')
                seals = stage.servers.ask(f'$JS.API.STREAM.INFO.{STREAM}', {'subjects_filter': 'agro.realm.data.seal'})
                assert seals['state']['subjects']['agro.realm.data.seal'] <= 3
            standby.thaw()
            standby.await_log('starting over from its newest snapshot')
            state = world.hash()
            leader.kill()
            assert world.hash() == state
            assert not any(event.kind == 'new_world' for event in world.events(0))


def a_stream_that_is_not_fit_is_refused(folder):
    unfit = [({'max_age': 3600 * 10**9}, 'could drop messages'),
             ({'max_msgs': 10**6, 'discard': 'old'}, 'could drop messages'),
             ({'max_bytes': 10**8, 'discard': 'old'}, 'could drop messages'),
             ({'max_msgs_per_subject': 10**6}, 'could drop messages'),
             ({'retention': 'interest'}, 'could drop messages'),
             ({'retention': 'workqueue'}, 'could drop messages'),
             ({'no_ack': True}, 'could drop messages'),
             ({'storage': 'memory'}, 'could drop messages'),
             ({'deny_delete': True}, 'cannot be pruned'),
             ({'subjects': ['other']}, 'must have the one subject agro.realm.data.*'),
             ({'subjects': ['agro.realm.>']}, 'must have the one subject agro.realm.data.*'),
             ({'max_msg_size': 200}, 'at least 1024 bytes')]
    fit = {'name': STREAM, 'subjects': ['agro.realm.data.*']}
    with Stage(folder, count=1) as stage:
        for change, words in unfit:
            stage.servers.ask(f'$JS.API.STREAM.CREATE.{STREAM}', {**fit, **change})
            assert stage.start().await_log(words).await_exit() == 1, change
            assert stage.stream_state()['last_seq'] == 0
            stage.servers.ask(f'$JS.API.STREAM.DELETE.{STREAM}')
        stage.servers.ask(f'$JS.API.STREAM.CREATE.{STREAM}',
                          {**fit, 'max_bytes': 10**8, 'discard': 'new', 'max_msg_size': 1024})
        assert 'has 1 replica' in stage.start_leader(write_world(folder, 1)).log


def identity_of(stage, place):
    cluster = stage.start_leader(place=place)
    identity = hash_of(stage), cluster.stats()['world_id']
    assert cluster.stop() == 0
    return identity


def back_up_a_running_world(stage, place, snapshots):
    """Returns its hash and id."""
    leader = stage.start_leader(write_world(stage.folder, 1), place=place)
    with stage.connect() as world:
        populate(world, 1, 2000)
        step_until_snapshots(world, leader, snapshots)
        populate(world, 2, 30)
        identity = world.hash(), leader.stats()['world_id']
    run_agro('backup', place, stage.folder / 'backup')
    run_agro('restore', stage.folder / 'backup', place, status=1)
    assert leader.stop() == 0
    return identity


def backups_move_a_world_between_folders_and_streams(folder):
    with Stage(folder, '--stepped', '--snapshot-every', 1) as stage:
        for snapshots in (0, 2):
            stream, other = (place_of(stage.servers.ports, world=f'{name}{snapshots}') for name in 'ab')
            state, world_id = back_up_a_running_world(stage, stream, snapshots)
            ids = {world_id}
            for place in (other, folder / f'data{snapshots}', stream + 'again'):
                run_agro('restore', folder / 'backup', place)
                assert 'holds a world already' in run_agro('restore', folder / 'backup', place, status=1)
                run_agro('backup', place, folder / 'backup')
                restored, world_id = identity_of(stage, place)
                assert restored == state and world_id not in ids
                ids.add(world_id)
        assert 'holds no world' in run_agro('backup', stage.place, folder / 'backup', status=1)


def an_interrupted_restore_leaves_no_world(folder):
    with Stage(folder, '--stepped', '--snapshot-every', 1, count=1, config=f'max_payload: {SMALL_PAYLOAD}') as stage:
        state, _ = back_up_a_running_world(stage, folder / 'data', 1)
        proxy = stage.open_proxy()
        proxy.bytes_until_cut = (folder / 'backup').stat().st_size * 3 // 4
        with subprocess.Popen([*ENDS_WITH_PARENT, AGRO, 'restore', folder / 'backup', place_of(proxy.ports)],
                              env=environment({})) as restore:
            wait_until(lambda: proxy.is_cut or restore.poll() is not None, 'the restore to be under way')
            restore.kill()
        proxy.mend()
        assert stage.stream_state()['messages'] > 10
        assert 'holds no world' in run_agro('backup', stage.place, folder / 'nothing', status=1)
        run_agro('restore', folder / 'backup', stage.place)
        assert identity_of(stage, stage.place)[0] == state


run_cases(ticks_and_snapshots_may_be_larger_than_a_message, a_small_max_payload_is_kept_to,
          a_reloaded_map_outlasts_a_takeover_and_its_file,
          the_stream_stays_bounded_and_a_standby_that_is_passed_starts_over, a_stream_that_is_not_fit_is_refused,
          backups_move_a_world_between_folders_and_streams, an_interrupted_restore_leaves_no_world)
