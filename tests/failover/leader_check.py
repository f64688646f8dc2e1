#!/usr/bin/python3
"""agro's leader is lost in each way, while NATS stays whole."""
import re
import subprocess
import time

from cases import WAIT_SECONDS, run_cases, wait_until
from cluster import AGRO
from ledger import Ledger
from nats_servers import ENDS_WITH_PARENT
from stage import Stage, place_of

DEPOSED = 'another cluster has taken the lead'
CUT_SECONDS = 5
LOST_HOST_SECONDS = 11  # with the 4 s that a start waits, the longest pause that the manual gives


def killed_leaders_and_handovers_lose_nothing(folder):
    with Stage(folder, '--snapshot-every', 2) as stage:
        stage.start_play()
        for _ in range(2):
            leader, _ = stage.pair()
            with stage.failure('the leader is killed'):
                leader.kill()
            leader, _ = stage.pair()
            with stage.failure('a handover'):
                wait_until(lambda: 'leads from tick' in leader.agro('handover', status=None) or not leader.is_running,
                           'a handover')
                assert leader.await_exit() == 0 or DEPOSED in leader.log
        leader, _ = stage.pair()
        with stage.failure('the leader is stopped'):
            assert leader.stop() == 0 or DEPOSED in leader.log
        stage.audit()
        assert sum(bool(ledger.acknowledged) for ledger in stage.pinned.values()) >= 6


def assert_deposed(stage, leader, let_back):
    """Its successor leads by now. A client that comes to it gets not even a Welcome, which might name another world."""
    sent = stage.pinned[leader].sent
    latecomer = Ledger(leader.address, 1000)
    stage.callback(latecomer.close)
    stage.await_progress()
    let_back()
    assert leader.await_exit() == 1
    assert DEPOSED in leader.log
    latecomer.close()
    assert not latecomer.faults and all(notice.kind == 'disconnected' for notice in latecomer.notices)
    assert max(stage.pinned[leader].acknowledged) <= sent


def a_frozen_leader_answers_nothing_when_it_thaws(folder):
    with Stage(folder, '--snapshot-every', 2) as stage:
        stage.start_play()
        for _ in range(2):
            leader, standby = stage.pair()
            with stage.failure('the leader is frozen'):
                leader.freeze()
                standby.await_log('ready: ')
            assert_deposed(stage, leader, leader.thaw)
        stage.audit()


def a_leader_that_was_cut_off_answers_nothing(folder):
    with Stage(folder) as stage:
        proxy = stage.open_proxy()
        leader = stage.start_leader(place=place_of(proxy.ports))
        stage.start_clients()
        stage.leader()
        with stage.failure('a leader with no standby is cut off until it notices'):
            proxy.cut()
            leader.await_log('waiting: ')
            proxy.mend()
        standby = stage.start_standby()
        with stage.failure('the leader is cut off'):
            proxy.cut()
            standby.await_log('ready: ')
        wait_until(lambda: 'can be reached' in (leader.stats().get('waiting') or ''), 'the stats to say why')
        assert_deposed(stage, leader, proxy.mend)
        stage.audit()


def a_wait_for_the_stream_is_not_logged_as_lateness(folder):
    with Stage(folder, count=1) as stage:
        proxy = stage.open_proxy()
        leader = stage.start_leader(place=place_of(proxy.ports))
        proxy.cut()
        leader.await_log('waiting: ')
        tick = leader.stats()['tick']
        time.sleep(CUT_SECONDS)
        proxy.mend()
        wait_until(lambda: leader.stats()['tick'] > tick + 1, 'the world to go on')
        assert all(int(ms) < CUT_SECONDS * 1000 for ms in re.findall(r'running (\d+) ms late', leader.log))


def a_lost_acknowledgement_neither_repeats_a_tick_nor_deposes(folder):
    with Stage(folder, '--snapshot-every', 0.2) as stage:
        proxy = stage.open_proxy()
        leader = stage.start_leader(place=place_of(proxy.ports))
        stage.start_clients()
        for proxy.hangs_up_on_loss, count in ((False, 3), (True, 20)):
            with stage.failure(f'{count} acknowledgements are lost'):
                proxy.acks_to_lose = count
                wait_until(lambda: not proxy.acks_to_lose or not leader.is_running, 'the losses')
        assert leader.is_running
        stage.start_standby()
        leader.kill()
        stage.audit()


def a_subcommand_with_a_list_outwaits_a_lost_host(folder):
    with Stage(folder, '--stepped', count=1) as stage:
        leader = stage.start_leader()
        leader.agro('step')
        send = stage.enter_context(subprocess.Popen(
            [*ENDS_WITH_PARENT, AGRO, 'send', 'spawn 1 npc 0 0', '--connect', ','.join(stage.addresses)]))
        stage.callback(send.kill)
        wait_until(lambda: leader.stats()['queue']['commands'], 'the batch to be queued')
        leader.kill()
        time.sleep(LOST_HOST_SECONDS)
        successor = stage.start_leader()
        wait_until(lambda: send.poll() is not None or successor.stats()['queue']['commands'], 'it to come again')
        successor.agro('step')
        assert send.wait(WAIT_SECONDS) == 0
        assert successor.stats()['entities'] == 1


def exactly_one_of_several_standbys_takes_over(folder):
    with Stage(folder) as stage:
        stage.start_play()
        standbys = [stage.start_standby() for _ in range(3)]
        leader = stage.leader()
        wait_until(lambda: len(stage.leader().stats()['standbys']) == len(stage.running) - 1, 'all to be listed')
        for _ in range(2):
            with stage.failure('the leader of several standbys is killed'):
                leader.kill()
            leader = stage.leader()
        assert leader in standbys
        assert all(cluster.is_running for cluster in standbys if not cluster.has_led)
        stage.audit()


def first_starts_at_once_make_one_world(folder):
    with Stage(folder) as stage:
        clusters = [stage.start('--standby') for _ in range(3)]
        wait_until(lambda: all(cluster.has_led or 'standing by' in cluster.log for cluster in clusters), 'all to start')
        stage.start_clients()
        stage.leader().kill()
        stage.audit()


def a_start_without_standby_is_refused_while_another_leads(folder):
    with Stage(folder) as stage:
        stage.start()
        stage.start()
        wait_until(lambda: len(stage.running) == 1, 'one of two first starts to end')
        stage.start_clients()
        stage.start()
        wait_until(lambda: len(stage.running) == 1, 'a later start to end')
        for cluster in stage.clusters:
            assert cluster.is_running or cluster.await_exit() == 1
            assert cluster.is_running or 'to follow it, give --standby' in cluster.log or DEPOSED in cluster.log
        assert any('to follow it, give --standby' in cluster.log for cluster in stage.clusters)
        stage.audit()


def a_standby_says_why_it_cannot_have_the_run_folder(folder):
    with Stage(folder, count=1) as stage:
        leader = stage.start_leader()
        assert 'has another --data' in leader.agro('run', '--standby', '--data', folder / 'other', status=1)
        standby = stage.start_standby('--dir', leader.dir)
        leader.freeze()
        assert standby.await_log('or is frozen').await_exit() == 1


run_cases(killed_leaders_and_handovers_lose_nothing, a_frozen_leader_answers_nothing_when_it_thaws,
          a_leader_that_was_cut_off_answers_nothing, a_lost_acknowledgement_neither_repeats_a_tick_nor_deposes,
          a_wait_for_the_stream_is_not_logged_as_lateness, a_subcommand_with_a_list_outwaits_a_lost_host,
          exactly_one_of_several_standbys_takes_over, first_starts_at_once_make_one_world,
          a_start_without_standby_is_refused_while_another_leads, a_standby_says_why_it_cannot_have_the_run_folder)
