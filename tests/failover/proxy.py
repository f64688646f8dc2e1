"""Stands between one of agro's programs and the NATS servers, and can hold up or lose what passes."""
import socket
import threading
from contextlib import suppress

from nats_servers import HOST, free_port


def start_thread(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def hang_up(*links):
    for link in links:
        with suppress(OSError):
            link.shutdown(socket.SHUT_RDWR)


class Proxy:
    """Has a port for each server's."""

    def __init__(self, server_ports):
        self.ports = [free_port() for _ in server_ports]
        self.acks_to_lose = 0
        self.hangs_up_on_loss = False
        self.bytes_until_cut = float('inf')  # towards the servers
        self._is_open = threading.Event()
        self._is_open.set()
        self._listeners = [socket.create_server((HOST, port)) for port in self.ports]
        for listener, port in zip(self._listeners, server_ports):
            start_thread(self._accept, listener, port)

    @property
    def is_cut(self):
        return not self._is_open.is_set()

    def cut(self):
        """Connections stay open and silent. What is sent meanwhile arrives late, as from a network that heals."""
        self._is_open.clear()

    def mend(self):
        self.bytes_until_cut = float('inf')
        self._is_open.set()

    def close(self):
        hang_up(*self._listeners)
        for listener in self._listeners:
            listener.close()

    def _accept(self, listener, port):
        with suppress(OSError):
            while True:
                start_thread(self._serve, listener.accept()[0], port)

    def _serve(self, client, port):
        with client, suppress(OSError), socket.create_connection((HOST, port)) as server:
            for link in (client, server):
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            start_thread(self._pass_requests, client, server)
            with suppress(OSError), server.makefile('rb') as replies:
                self._pass_replies(replies, client)
            hang_up(client, server)

    def _pass_requests(self, client, server):
        with suppress(OSError):
            while data := client.recv(65536):
                self.bytes_until_cut -= len(data)
                if self.bytes_until_cut < 0:
                    self.cut()
                self._is_open.wait()
                server.sendall(data)
        hang_up(server)

    def _pass_replies(self, replies, client):
        for line in replies:
            body = replies.read(int(line.split()[-1]) + 2) if line.startswith((b'MSG ', b'HMSG ')) else b''
            self._is_open.wait()
            if not (self.acks_to_lose and body.startswith(b'{"stream":')):
                client.sendall(line + body)
                continue
            self.acks_to_lose -= 1
            if self.hangs_up_on_loss:
                return
