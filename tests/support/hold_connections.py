"""Usage: hold_connections.py COUNT ADDRESS DONE_FILE

Opens that many connections to a Unix socket's path or to a loopback port, makes the file, and holds them for a minute.
"""
import pathlib
import socket
import sys
import time

count, address, done = sys.argv[1:]
held = []
for _ in range(int(count)):
    held.append(socket.socket(socket.AF_INET if address.isdigit() else socket.AF_UNIX))
    held[-1].connect(('127.0.0.1', int(address)) if address.isdigit() else address)
pathlib.Path(done).touch()
time.sleep(60)
