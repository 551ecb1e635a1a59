"""Messages between the pool and its workers.

Arrays travel beside the pickle, a piece at a time, so a large one is never copied whole
and never holds the interpreter lock for long.
"""

import pickle
from typing import Any, Protocol

import numpy as np

PIECE_BYTES = 1 << 20


class Pipe(Protocol):
    def send_bytes(self, data: bytes | memoryview, /) -> None: ...
    def recv_bytes(self) -> bytes: ...
    def recv_bytes_into(self, buffer: memoryview, offset: int, /) -> int: ...
    def poll(self, timeout: float, /) -> bool: ...
    def close(self) -> None: ...


def send(pipe: Pipe, message: object) -> None:
    buffers: list[pickle.PickleBuffer] = []
    body = pickle.dumps(message, protocol=5, buffer_callback=buffers.append)
    views = [buffer.raw() for buffer in buffers]
    pipe.send_bytes(pickle.dumps((body, [view.nbytes for view in views])))
    for view in views:
        for start in range(0, view.nbytes, PIECE_BYTES):
            pipe.send_bytes(view[start : start + PIECE_BYTES])


def receive(pipe: Pipe) -> Any:
    body, sizes = pickle.loads(pipe.recv_bytes())
    buffers = [np.empty(size, np.uint8).data for size in sizes]
    for buffer in buffers:
        for start in range(0, buffer.nbytes, PIECE_BYTES):
            pipe.recv_bytes_into(buffer, start)
    return pickle.loads(body, buffers=buffers)
