"""A run against a chat server that takes a second for every answer."""

import json
import math
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path
from typing import Any

import engine
from benchmarks.inputs import fresh, numbered, samples, short, write
from benchmarks.measuring import Row, command, duration

PAPERS = 200
SECONDS = 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    times: list[float]  # at which requests came and answers left


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def do_POST(self) -> None:
        self.server.times.append(time.monotonic())
        prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
        time.sleep(SECONDS)
        message = {"content": " ".join(prompt.split()[-200:])}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        self.server.times.append(time.monotonic())


def _full_papers() -> Iterator[dict[str, Any]]:
    for number, paper in zip(range(PAPERS), cycle(samples())):
        yield numbered(paper, "full", number, paper.body.sentences)


def rows(folder: Path) -> Iterator[Row]:
    with _Server(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        config = folder / "config.toml"
        config.write_text(
            f'[systems.chat]\nkind = "openai"\nmodel = "m"\nurl = "http://127.0.0.1:{server.server_port}"'
        )
        for size, records in (("short", list(short(PAPERS))), ("full", list(_full_papers()))):
            for concurrency in (8, 64):
                db, server.times = fresh(folder / "chat.db"), []
                engine.import_papers(write(folder / "papers.jsonl", records), dataset="d", db=db)
                options = ["--system=chat", f"--set=concurrency={concurrency}", f"--config={config}", f"--db={db}"]
                cost = command("run", "--dataset=d", "--task=abstract", *options)
                asking, ideal = max(server.times) - min(server.times), math.ceil(PAPERS / concurrency) * SECONDS
                yield Row(
                    f"{PAPERS} {size} papers, {concurrency} in flight to a chat server that takes {SECONDS} s: "
                    "first request to last answer; the whole command",
                    "; ".join(f"{duration(taken)} ({taken / ideal:.2f}x)" for taken in (asking, cost.seconds)),
                    f"the ideal: {duration(ideal)}",
                )
        server.shutdown()
