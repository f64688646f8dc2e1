#!/usr/bin/python3
"""NATS servers are lost, and come back."""
import signal

from cases import run_cases, wait_until
from nats_servers import request
from stage import STREAM, Stage


def the_streams_leader_is_killed_alone_and_with_agros(folder):
    with Stage(folder, '--snapshot-every', 1) as stage:
        stage.start_play()
        for kills_both in (False, True, False):
            leader, _ = stage.pair()
            server = stage.servers.leader(STREAM)
            with stage.failure("the stream's leader is killed" + " with agro's" * kills_both):
                stage.servers.kill(server)
                if kills_both:
                    leader.kill()
            stage.servers.start(server)
            stage.await_replicas()
        leader, _ = stage.pair()
        leader.kill()
        stage.audit()


def freeze_for_a_while(stage, index, name):
    server = stage.servers.processes[index]
    with stage.failure(name):
        server.send_signal(signal.SIGSTOP)
    server.send_signal(signal.SIGCONT)


def pass_stream_to(stage, index):
    def has_led():
        if 'new stream leader' in stage.servers.log(index)[logged:]:
            return True
        request(stage.servers.ports[index], f'$JS.API.STREAM.LEADER.STEPDOWN.{STREAM}')
        stage.await_progress()
        return False
    logged = len(stage.servers.log(index))
    wait_until(has_led, 'that server to lead the stream')


def a_frozen_server_loses_nothing_even_if_it_leads_again(folder):
    """A 2.9 server that thaws often skips every later message, unnoticed until it leads."""
    with Stage(folder) as stage:
        stage.start_play()
        stage.pair()
        freeze_for_a_while(stage, (stage.servers.leader(STREAM) + 1) % 3, 'a server that follows is frozen')
        stage.await_replicas()
        stage.pair()
        server = stage.servers.leader(STREAM)
        freeze_for_a_while(stage, server, "the stream's leader is frozen")
        with stage.failure('it leads again'):
            stage.await_progress()
            pass_stream_to(stage, server)
        print('it lacked messages:', any('asking for another' in cluster.log for cluster in stage.clusters))
        leader, _ = stage.pair()
        leader.kill()
        stage.audit()


def lose_quorum(stage, leader):
    """Returns the servers that are down."""
    spared = stage.servers.leader(STREAM)
    lost = [index for index in range(3) if index != spared]
    for index in lost:
        stage.servers.kill(index)
    wait_until(lambda: 'no quorum' in (leader.stats().get('waiting') or ''), 'the stats to say why')
    return lost


def with_no_quorum_the_world_waits_and_says_why(folder):
    with Stage(folder) as stage:
        stage.start_play()
        leader, _ = stage.pair()
        with stage.failure('two servers are lost, and one comes back'):
            lost = lose_quorum(stage, leader)
            tick = leader.stats()['tick']
            sent = [ledger.sent for ledger in stage.roaming]
            leader.await_log('no quorum')
            assert 'no quorum' in leader.agro('stats')
            wait_until(lambda: stage.roaming[0].notices[-1].kind == 'disconnected', 'a client to give up on it')
            assert leader.stats()['tick'] == tick
            assert all(max(ledger.acknowledged) <= count for ledger, count in zip(stage.roaming, sent))
            stage.servers.start(lost[0])
        assert stage.leader().stats()['waiting'] is None
        stage.audit()


def with_no_quorum_sigterm_still_ends_a_cluster(folder):
    with Stage(folder, '--snapshot-every', 0.2) as stage:
        stage.start_play()
        leader, standby = stage.pair()
        lost = lose_quorum(stage, leader)
        starter = stage.start('--standby')
        wait_until(starter.stats, 'another standby to start')
        for cluster in (leader, standby, starter):
            cluster.process.terminate()
        assert [cluster.await_exit() for cluster in (leader, standby, starter)] == [1, 0, 0]
        assert 'gave up waiting' in leader.log
        stage.servers.start(lost[0])
        stage.start_leader()
        with stage.connect() as world:
            ledger = stage.roaming[0]
            done = sum(ledger.acknowledged)
            assert (witness := world.dump([ledger.witness])[0]).max_hp - witness.hp >= done > 0


run_cases(the_streams_leader_is_killed_alone_and_with_agros, a_frozen_server_loses_nothing_even_if_it_leads_again,
          with_no_quorum_the_world_waits_and_says_why, with_no_quorum_sigterm_still_ends_a_cluster)
