"""Starts the key-value server that is named, talks to it, and prints what it hears."""
from __future__ import annotations

import socket
import subprocess
import sys


class Client:
    def __init__(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self._lines = self._socket.makefile()

    def say(self, line: str) -> Client:
        self._socket.sendall(f"{line}\r\n".encode())
        return self

    def hear(self) -> str:
        try:
            return self._lines.readline().strip() or "closed"
        except ConnectionError:
            return "closed"


def talk(server: subprocess.Popen[str]) -> None:
    assert server.stdout
    port = int(server.stdout.readline().split()[-1])
    writer, worker = Client(port), Client(port)
    worker.say("POP jobs 3600")
    for request in ["SET motto less is more", "EXPIRE motto 3600", "GET motto", "PUSH jobs wash"]:
        print(writer.say(request).hear())
    print(worker.hear())
    print(worker.say("POP jobs 0").hear())
    print("too long:", Client(port).say("x" * 65536).hear())
    server.terminate()
    print(writer.hear(), worker.hear(), server.stdout.read(), sep="\n", end="")
    print("exit status", server.wait())


with subprocess.Popen([sys.argv[1], "0"], stdout=subprocess.PIPE, text=True) as process:
    try:
        talk(process)
    finally:
        process.kill()
