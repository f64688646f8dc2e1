#!/usr/bin/python3
"""All the NATS servers are killed at once, and start again."""
import shutil

from cases import run_cases, wait_until
from stage import Stage


def restart_servers(servers, meanwhile=lambda: None):
    servers.close()
    meanwhile()
    for index in range(3):
        servers.start(index)


def await_pruning(stage):
    last = stage.stream_state()['last_seq']
    wait_until(lambda: stage.stream_state()['first_seq'] > last, 'the stream to be pruned')


def a_pruned_world_outlasts_a_restart_of_every_server(folder):
    """Before 2.9.18, a server that restarts plays a partial purge again as a purge of everything."""
    with Stage(folder, '--stepped', '--snapshot-every', 0.5) as stage:
        leader = stage.start_leader()
        with stage.connect() as world:
            world.spawn(1, 'player', 0, 0)
            wait_until(lambda: world.step(10) and stage.stream_state()['first_seq'] > 20, 'the stream to be pruned')
            state = world.hash()
        assert leader.stop() == 0
        stage.await_replicas()
        restart_servers(stage.servers)
        stage.start_leader()
        with stage.connect() as world:
            assert world.hash() == state


def a_running_world_outlasts_a_restart_of_every_server(folder):
    with Stage(folder, '--snapshot-every', 1) as stage:
        stage.start_play()
        stage.pair()
        await_pruning(stage)
        with stage.failure('every server is killed and started again'):
            restart_servers(stage.servers)
        leader, _ = stage.pair()
        leader.kill()
        stage.audit()


def clients_are_told_if_every_replica_has_lost_messages(folder):
    """As after a power cut. Their folders are put back from a copy."""
    with Stage(folder, '--stepped') as stage:
        servers = stage.servers
        leader = stage.start_leader()
        with stage.connect() as world:
            world.spawn(1, 'player', 0, 0)
            world.step(5)
            early = world.hash()
            stage.await_replicas()
            restart_servers(servers, lambda: shutil.copytree(servers.folder, folder / 'copy'))
            standby = stage.start_standby()
            world.spawn(2, 'player', 0, 0)
            world.step(100)
            wait_until(lambda: standby.stats().get('tick') == 105, 'the standby')
            restart_servers(servers, lambda: (shutil.rmtree(servers.folder), (folder / 'copy').rename(servers.folder)))
            wait_until(lambda: any(event.kind == 'new_world' for event in world.events(0)), 'word of the loss')
            assert world.hash() == early
        assert leader.await_exit() == 1
        assert 'asking for another leader' in leader.log + standby.log
        assert 'every replica' in leader.log + standby.log


run_cases(a_pruned_world_outlasts_a_restart_of_every_server, a_running_world_outlasts_a_restart_of_every_server,
          clients_are_told_if_every_replica_has_lost_messages)
