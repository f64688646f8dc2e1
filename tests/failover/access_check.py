#!/usr/bin/python3
"""Credentials and TLS: the right ones work, wrong ones are explained, and none is ever shown."""
import json
import re
from pathlib import Path

from cases import run_cases, wait_until
from cluster import run_agro
from credentials import ACCOUNT, Nkey, make_certificate, make_operator, write_user
from stage import Stage, place_of

SECRET = 'Sesame'  # part of every password and token
PASSWORD = f'{SECRET}:a@b/c,d%41'
TOKEN = f'{SECRET}-token'
ARGUMENTS = '--stepped', '--snapshot-every', 0.1


def assert_hidden(secrets, *texts):
    for text in texts:
        assert not any(secret in text for secret in [SECRET, *secrets]), text


def assert_works(stage, secrets=(), **access):
    """For all that agro does with a stream."""
    place, variables = access.get('place', stage.place), access.get('variables')
    leader = stage.start_leader(**access)
    standby = stage.start_standby(**access)
    with stage.connect() as world:
        wait_until(lambda: world.step(2) and leader.stats()['data']['snapshots'] >= 3, 'snapshots')
        shown = [cluster.agro('stats', *form) for cluster in (leader, standby) for form in ([], ['--json'])]
        shown.append(run_agro('backup', place, stage.folder / 'backup', variables=variables))
        shown.append(run_agro('restore', stage.folder / 'backup', place, variables=variables, status=1))
        state = world.hash()
        assert leader.stop() == 0
        assert world.hash() == state
    assert standby.stop() == 0
    assert not re.search('NATS: |cannot prune', leader.log + standby.log)
    assert_hidden(secrets, leader.log, standby.log, *shown)


def assert_refused(stage, words, secrets=(), status=1, **access):
    cluster = stage.start(**access).await_log(words)
    assert cluster.await_exit() == status
    backup = run_agro('backup', access.get('place', stage.place), stage.folder / 'none', status=status,
                      variables=access.get('variables'))
    assert words in backup
    assert_hidden(secrets, cluster.log, backup)


def documented_permissions():
    text = ' '.join(Path('docs/failover.md').read_text().split())
    lists = re.search(r'needs to publish to (.*?), and to subscribe to (.*?`)\.', text).groups()
    return dict(zip(('publish', 'subscribe'), (re.findall('`(.*?)`', subjects) for subjects in lists)))


def a_user_with_the_documented_permissions_can_do_all(folder):
    users = [{'user': 'agro', 'password': PASSWORD, 'permissions': documented_permissions()},
             {'user': 'odd', 'password': f'{SECRET}"\\'},
             {'user': 'mute', 'password': PASSWORD, 'permissions': {'publish': ['nothing']}},
             {'user': 'admin', 'password': 'admin'}]
    with Stage(folder, *ARGUMENTS, config='authorization: ' + json.dumps({'users': users}),
               login={'user': 'admin', 'pass': 'admin'}) as stage:
        ports = stage.servers.ports
        assert_works(stage, variables={'NATS_USER': 'agro', 'NATS_PASSWORD': PASSWORD})
        assert stage.stream_state()['first_seq'] > 1
        assert_works(stage, place=place_of(ports, f'nats://agro:{PASSWORD}@'))
        assert_refused(stage, 'Authorization Violation')
        assert_refused(stage, 'Authorization Violation', variables={'NATS_USER': 'agro', 'NATS_PASSWORD': SECRET})
        assert_refused(stage, 'Authorization Violation', place=place_of(ports, f'nats://agro:{SECRET}@'))
        assert_refused(stage, 'quotation mark', variables={'NATS_USER': 'odd', 'NATS_PASSWORD': users[1]['password']})
        for start in (f'nats://agro:{SECRET}', f'nats:/agro:{SECRET}@', f'nets://agro:{SECRET}@'):
            assert_refused(stage, "stream's address", status=2, place=place_of(ports, start))
        mute = stage.start(variables={'NATS_USER': 'mute', 'NATS_PASSWORD': PASSWORD})
        assert mute.await_log('Permissions Violation for Publish to "$JS.API.').stop() == 0
        assert_hidden([], mute.log)


def a_token_admits(folder):
    with Stage(folder, *ARGUMENTS, count=1, config=f'authorization {{ token: "{TOKEN}" }}') as stage:
        assert_works(stage, variables={'NATS_TOKEN': TOKEN})
        assert_works(stage, variables={'NATS_TOKEN': TOKEN, 'NATS_USER': 'someone'})
        assert_works(stage, place=place_of(stage.servers.ports, f'nats://{TOKEN}@'))
        assert_refused(stage, 'Authorization Violation', variables={'NATS_TOKEN': SECRET})
        stage.servers.close()
        waiter = stage.start('--standby', place=place_of(stage.servers.ports, f'nats://{TOKEN}@'))
        why = wait_until(lambda: waiter.stats().get('waiting'), 'the stats to say why')
        assert_hidden([], why, waiter.agro('stats'), waiter.await_log('can be reached').log)


def a_credentials_file_admits(folder):
    config, account = make_operator(folder)
    secrets = write_user(folder / 'good.creds', account) + write_user(folder / 'alien.creds', Nkey(folder, ACCOUNT))
    (folder / 'torn.creds').write_text((folder / 'good.creds').read_text().replace(secrets[0], f'SU{SECRET}'))
    with Stage(folder, *ARGUMENTS, count=1, config=config) as stage:
        assert_works(stage, secrets, variables={'NATS_CREDS': folder / 'good.creds'})
        for path, words in ((folder / 'alien.creds', 'Authorization Violation'), (folder / 'torn.creds', 'NATS_CREDS'),
                            (folder / SECRET, 'NATS_CREDS must be'), (secrets[0], 'NATS_CREDS must be')):
            assert_refused(stage, words, secrets, variables={'NATS_CREDS': path})


def tls_config(folder, hosts='DNS:localhost', more=''):
    for name, authority in (('ca', None), ('other-ca', None), ('client', 'ca'), ('alien', 'other-ca')):
        make_certificate(folder, name, authority)
    make_certificate(folder, 'server', 'ca', hosts)
    return f'tls {{ cert_file: "{folder}/server.pem", key_file: "{folder}/server.key", timeout: 60, {more} }}'


def tls_checks_the_server(folder):
    with Stage(folder, *ARGUMENTS, count=1, config=tls_config(folder)) as stage:
        trusting = {'NATS_CA': folder / 'ca.pem'}
        by_name = place_of(stage.servers.ports, host='localhost')
        assert_works(stage, place=by_name, variables=trusting)
        assert_refused(stage, 'certificate', place=by_name, variables={'NATS_CA': folder / 'other-ca.pem'})
        assert_refused(stage, 'certificate', place=by_name.replace('nats:', 'tls:'))
        assert_refused(stage, 'certificate', place=by_name)
        assert_refused(stage, 'mismatch', variables=trusting)
        assert_refused(stage, 'NATS_CA', place=by_name, variables={'NATS_CA': folder / 'client.key'})


def a_certificate_may_name_an_ip_address(folder):
    with Stage(folder, *ARGUMENTS, count=1, config=tls_config(folder, 'IP:127.0.0.1')) as stage:
        assert_works(stage, variables={'NATS_CA': folder / 'ca.pem'})


def tls_is_never_quietly_left_out(folder):
    make_certificate(folder, 'ca')
    with Stage(folder, count=1) as stage:
        assert_refused(stage, 'TLS', place=place_of(stage.servers.ports, 'tls://'))
        assert_refused(stage, 'TLS', variables={'NATS_CA': folder / 'ca.pem'})


def a_client_certificate_admits(folder):
    def shows(certificate, key):
        return {'NATS_CA': folder / 'ca.pem', 'NATS_CERT': folder / f'{certificate}.pem',
                'NATS_KEY': folder / f'{key}.key'}
    config = tls_config(folder, more=f'verify: true, ca_file: "{folder}/ca.pem"')
    secrets = (folder / 'client.key').read_text().splitlines()[1:-1]
    with Stage(folder, *ARGUMENTS, count=1, config=config) as stage:
        stage.place = place_of(stage.servers.ports, 'tls://', 'localhost')
        assert_works(stage, secrets, variables=shows('client', 'client'))
        assert_refused(stage, 'NATS_KEY', secrets, variables=shows('client', 'alien'))
        assert_refused(stage, 'NATS_CERT', secrets, variables=shows('alien', 'alien'))
        assert_refused(stage, 'NATS_CERT', secrets, variables={'NATS_CA': folder / 'ca.pem'})


run_cases(a_user_with_the_documented_permissions_can_do_all, a_token_admits, a_credentials_file_admits,
          tls_checks_the_server, a_certificate_may_name_an_ip_address, tls_is_never_quietly_left_out,
          a_client_certificate_admits)
