"""One world in a stream: its servers, its clusters, and clients that keep ledgers."""
from contextlib import ExitStack, contextmanager

import agro
from cases import WAIT_SECONDS, wait_until
from cluster import SANITIZER_REPORT, Cluster
from ledger import Ledger, audit, audit_turns
from nats_servers import HOST, NatsServers, free_port
from proxy import Proxy

STREAM = 'agro-realm'
HOSTS = 4


def place_of(ports, start='nats://', host=HOST, world='realm'):
    return start + ','.join(f'{host}:{port}' for port in ports) + f'/{world}'


class Stage(ExitStack):
    """`arguments` go to every cluster, and the rest to NatsServers."""

    def __init__(self, folder, *arguments, **servers):
        super().__init__()
        self.folder = folder
        self.arguments = arguments
        self.servers = NatsServers(folder / 'nats', **servers)
        self.place = place_of(self.servers.ports)
        self.addresses = [f'tcp://{HOST}:{free_port()}' for _ in range(HOSTS)]
        self.clusters = []
        self.roaming = []  # ledgers with the list of addresses
        self.pinned = {}  # a ledger for each cluster, with its address alone

    def __enter__(self):
        self.enter_context(self.servers)
        return self

    def __exit__(self, *failure):
        super().__exit__(*failure)
        for cluster in self.clusters:
            assert not SANITIZER_REPORT.search(cluster.log), cluster.log

    @property
    def running(self):
        return [cluster for cluster in self.clusters if cluster.is_running]

    def open_proxy(self):
        proxy = Proxy(self.servers.ports)
        self.callback(proxy.close)
        return proxy

    def _open_ledger(self, address):
        ledger = Ledger(address, len(self.roaming) + len(self.pinned) + 1)
        self.callback(ledger.close)
        return ledger

    def start(self, *arguments, place=None, variables=None):
        """At an address that no running cluster has. It does not wait."""
        taken = [cluster.address for cluster in self.running]
        address = next(address for address in self.addresses if address not in taken)
        for cluster, ledger in self.pinned.items():
            if cluster.address == address:
                ledger.close()
        cluster = Cluster(self.folder / f'cluster-{len(self.clusters)}', address,
                          ['--data', place or self.place, *self.arguments, *arguments], variables)
        self.callback(cluster.kill)
        self.clusters.append(cluster)
        if self.roaming:
            self.pinned[cluster] = self._open_ledger(address)
        return cluster

    def start_leader(self, *arguments, **options):
        return self.start(*arguments, **options).await_log('ready: ')

    def start_standby(self, *arguments, **options):
        """Returns once it follows; or leads, as it may on a loaded machine."""
        cluster = self.start('--standby', *arguments, **options)
        wait_until(lambda: 'standing by' in cluster.log or cluster.has_led or not cluster.is_running, 'a standby')
        assert cluster.is_running
        return cluster

    def start_clients(self):
        """The first is the auditor, which hears of everything that the others do."""
        for addresses in (self.addresses, self.addresses[::-1]):
            self.roaming.append(self._open_ledger(','.join(addresses)))
            self.roaming[-1].await_progress()
        for cluster in self.running:
            self.pinned[cluster] = self._open_ledger(cluster.address)

    def start_play(self):
        self.start_leader()
        self.start_clients()

    def connect(self):
        return agro.connect(','.join(self.addresses), wait=WAIT_SECONDS, timeout=WAIT_SECONDS, events=[])

    def await_progress(self):
        for ledger in self.roaming:
            ledger.await_progress()

    def leader(self):
        """Waits until the world goes on, and any deposed leader has ended."""
        self.await_progress()
        wait_until(lambda: sum(cluster.has_led for cluster in self.running) == 1, 'a single leader')
        leader = next(cluster for cluster in self.running if cluster.has_led)
        if leader in self.pinned:
            wait_until(lambda: self.pinned[leader].acknowledged or not leader.is_running, 'the pinned client')
        return leader

    def pair(self):
        """The leader and a standby, which is started if there is none."""
        while True:
            leader = self.leader()
            standbys = [cluster for cluster in self.running if not cluster.has_led]
            if standbys:
                return leader, standbys[0]
            self.start_standby()

    @contextmanager
    def failure(self, name):
        """Waits afterwards for the world to go on, and prints how long it had stood still."""
        self.await_progress()
        self.roaming[0].longest_pause = 0
        yield
        self.await_progress()
        print(f'{name}: a pause of {self.roaming[0].longest_pause:.2f} s')

    def stream_state(self):
        return self.servers.ask(f'$JS.API.STREAM.INFO.{STREAM}')['state']

    def await_replicas(self):
        """Until each of three servers has caught up."""
        def are_current(answer):
            replicas = answer.get('cluster', {}).get('replicas', [])
            return sum(replica['current'] and not replica.get('offline') for replica in replicas) == 2
        self.servers.ask(f'$JS.API.STREAM.INFO.{STREAM}', until=are_current)

    def _settle(self):
        """Whatever the others have sent applies before the auditor's last batch."""
        auditor, *others = self.roaming
        leader = self.leader()
        for ledger in [*others, *self.pinned.values(), auditor]:
            if ledger is auditor:
                auditor.await_progress()
            ledger.is_sending = False
            if ledger in self.roaming or ledger is self.pinned[leader]:
                wait_until(lambda: ledger.faults or len(ledger.acknowledged) == ledger.sent or
                           (ledger not in self.roaming and not leader.is_running), 'the last acknowledgements')
            ledger.close()

    def audit(self):
        """Ends the clients."""
        self._settle()
        ledgers = [*self.roaming, *self.pinned.values()]
        with self.connect() as world:
            health = {entity.id: entity.hp for entity in world.dump([ledger.witness for ledger in ledgers])}
        for ledger in ledgers:
            audit(ledger, self.roaming[0].damage, health)
        for ledger in self.roaming:
            assert len(ledger.acknowledged) >= ledger.sent - 1 > 0
        audit_turns(self.pinned.values())
