"""A running kaiseki, which answers each line that it is sent with one line, in order."""

from __future__ import annotations

import logging
import os
import queue
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

from ._errors import KaisekiError, PipelineError

logger = logging.getLogger("kaiseki")

USAGE_STATUS = 2


class Reply:
    """The answers to some lines, once they have all come."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.lines: list[bytes] = []
        self.failure: KaisekiError | None = None
        self.ready = threading.Event()

    def result(self) -> list[bytes]:
        """Wait for the answers."""
        # On Windows, Ctrl-C interrupts only a wait that has a timeout.
        while not self.ready.wait(0.2):
            pass
        if self.failure:
            raise type(self.failure)(*self.failure.args)
        return self.lines


class Connection:
    """Only its own threads touch the pipes. So no caller blocks on a full one, and no interrupt can leave half a line in one."""

    def __init__(self, command: Sequence[str], folder: str, environment: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        try:
            # In a group of its own, kaiseki does not get the Ctrl-C that interrupts one call. It ends when its input does.
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0) | getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise KaisekiError(f"cannot start {command[0]}: {error.strerror}") from None
        self._owner = os.getpid()
        self._lock = threading.Lock()
        self._failure: KaisekiError | None = None
        self._messages: deque[str] = deque(maxlen=100)
        self._unsent: queue.SimpleQueue[tuple[bytes, Reply] | None] = queue.SimpleQueue()
        #: The first line, which says that the pipeline is loaded.
        self.greeting = Reply(1)
        self._awaited = deque([self.greeting])
        connections.add(self)
        self._listener = self._start(self._listen, self._process.stderr)
        self._start(self._write, self._process.stdin)
        self._start(self._read, self._process.stdout)

    @staticmethod
    def _start(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
        thread = threading.Thread(target=work, args=(pipe,), name="kaiseki", daemon=True)
        thread.start()
        return thread

    @property
    def usable(self) -> bool:
        """Whether kaiseki is still running, and was started by this process and not by the one that it was forked from."""
        return self._owner == os.getpid() and self._failure is None

    def send(self, lines: Sequence[bytes]) -> Reply:
        """Queue one or more lines, each with its line break."""
        reply = Reply(len(lines))
        if self._owner != os.getpid():
            raise KaisekiError("this stream of documents was started in another process")
        with self._lock:
            if self._failure:
                reply.failure = self._failure
                reply.ready.set()
            else:
                self._unsent.put((b"".join(lines), reply))
        return reply

    def _write(self, stdin: IO[bytes]) -> None:
        while request := self._unsent.get():
            self._awaited.append(request[1])
            # If kaiseki has ended, the reader says why. The buffer of stdin is not used, since a fork would copy it.
            with suppress(OSError):
                data = memoryview(request[0])
                while data:
                    data = data[os.write(stdin.fileno(), data) :]
        stdin.close()
        for reply in self._awaited:
            reply.failure = self._failure
            reply.ready.set()

    def _read(self, stdout: IO[bytes]) -> None:
        # A fork may copy this reader's lock while it is held, so it is not the one that the process object closes.
        with stdout, open(stdout.fileno(), "rb", buffering=1 << 20, closefd=False) as lines:
            for line in lines:
                if not line.endswith(b"\n"):
                    break
                reply = self._awaited[0]
                reply.lines.append(line)
                if len(reply.lines) == reply.count:
                    self._awaited.popleft().ready.set()
                    while self._messages:
                        logger.warning("%s", self._messages.popleft())
        status = self._process.wait()
        self._listener.join()
        message = "\n".join(self._messages).removeprefix("kaiseki: ") or f"kaiseki ended with status {status}"
        with self._lock:
            self._failure = self._failure or (PipelineError if status == USAGE_STATUS else KaisekiError)(message)
            self._unsent.put(None)

    def _listen(self, stderr: IO[bytes]) -> None:
        with stderr, open(stderr.fileno(), encoding="utf-8", errors="replace", closefd=False) as lines:
            for line in lines:
                self._messages.append(line.rstrip())

    def close(self) -> None:
        """End kaiseki and its plugins, and wait for that. Whoever awaits an answer gets an exception."""
        if self._owner != os.getpid():
            return
        self._failure = self._failure or KaisekiError("the pipeline is closed")
        self._process.terminate()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def disown(self) -> None:
        """Let go of the pipes in a forked process, which would otherwise keep kaiseki alive after its owner has died."""
        with open(os.devnull, "rb") as nothing:
            for pipe in (self._process.stdin, self._process.stdout, self._process.stderr):
                if pipe and not pipe.closed:
                    os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)
        self._process.returncode = 0


connections: weakref.WeakSet[Connection] = weakref.WeakSet()


def disown_all() -> None:
    for connection in connections:
        connection.disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=disown_all)
