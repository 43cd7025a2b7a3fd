"""A kaiseki plugin that finds dates, in either calendar, and gives each in ISO 8601.

It uses nothing of kaiseki but kaiseki.proto, from which protoc writes kaiseki_pb2.py.
"""

import datetime
import os
import re
import shutil
import struct
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import grpc  # type: ignore[import-untyped]
import kaiseki_pb2 as pb  # type: ignore[import-not-found]

PROTOCOL_VERSION = 1
YEAR_BEFORE_ERA = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
YEAR_BEFORE_ERA |= dict(zip("MTSHR", YEAR_BEFORE_ERA.values()))
DATE = re.compile(
    rf"(?:(?<![A-Za-z])(?P<era>{'|'.join(YEAR_BEFORE_ERA)})(?P<regnal>元|\d\d?)|(?<!\d)(?P<year>\d{{4}}))"
    r"[年./／．-](?P<month>\d\d?)[月./／．-](?P<day>\d\d?)(?!\d)日?"
)
SPEC = pb.LayerSpec(name="dates", attributes=[pb.Attribute(name="iso", type=pb.Attribute.STRING)])


def find_dates(text: str) -> Iterator[tuple[int, int, datetime.date]]:
    """Yield each date with its start and end in bytes of UTF-8, as the protocol counts."""
    characters = end = 0
    for match in DATE.finditer(text):
        start = end + len(text[characters : match.start()].encode())
        characters, end = match.end(), start + len(match[0].encode())
        year = int(match["year"] or YEAR_BEFORE_ERA[match["era"]] + int(match["regnal"].replace("元", "1")))
        try:
            yield start, end, datetime.date(year, int(match["month"]), int(match["day"]))
        except ValueError:
            continue  # no such day, so it is some other number


def describe(_request: pb.DescribeRequest, _context: grpc.ServicerContext) -> pb.Description:
    return pb.Description(name="dates", summary="dates in either calendar, with their ISO 8601 form")


def open_model(request: pb.OpenRequest, context: grpc.ServicerContext) -> pb.OpenReply:
    if request.model:
        context.abort(grpc.StatusCode.INVALID_ARGUMENT, "dates reads no model; leave out the step's model")
    return pb.OpenReply(makes=[SPEC])


def integers(values: Sequence[int]) -> pb.Integers:
    return pb.Integers(data=struct.pack(f"<{len(values)}I", *values), width=4)


def annotate(request: pb.AnnotateRequest, _context: grpc.ServicerContext) -> pb.AnnotateReply:
    data, lengths = request.batch.texts.data, request.batch.texts.lengths
    layer = pb.Layer(spec=SPEC, documents=range(len(lengths)))
    starts, ends, values = [], [], []
    offset = 0
    for length in lengths:
        found = list(find_dates(data[offset : offset + length].decode()))
        offset += length
        layer.counts.append(len(found))
        for start, end, date in found:
            starts.append(start)
            ends.append(end)
            values.append(date.isoformat().encode())
    layer.starts.CopyFrom(integers(starts))
    layer.ends.CopyFrom(integers(ends))
    layer.values.data = b"".join(values)
    layer.values.lengths.extend(map(len, values))
    layer.columns.add(indexes=integers(range(1, len(values) + 1)))
    return pb.AnnotateReply(documents=len(lengths), layers=[layer])


def main() -> int:
    if os.environ.get("KAISEKI_PLUGIN") != "kaiseki":
        print("This is a plugin, which kaiseki starts by itself. Run: kaiseki plugins dates", file=sys.stderr)
        return 2
    handlers = {
        name: grpc.unary_unary_rpc_method_handler(call, request.FromString, reply.SerializeToString)
        for name, call, request, reply in (
            ("Describe", describe, pb.DescribeRequest, pb.Description),
            ("Open", open_model, pb.OpenRequest, pb.OpenReply),
            ("Annotate", annotate, pb.AnnotateRequest, pb.AnnotateReply),
        )
    }
    server = grpc.server(
        ThreadPoolExecutor(),
        [grpc.method_handlers_generic_handler("kaiseki.v1.Plugin", handlers)],
        options=[("grpc.max_receive_message_length", -1)],
    )
    folder = os.environ["PLUGIN_UNIX_SOCKET_DIR"]
    socket = os.path.join(folder, "plugin")
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    print(f"1|{PROTOCOL_VERSION}|unix|{socket}|grpc", flush=True)
    sys.stdin.read()  # returns when the host ends, however that happens
    server.stop(grace=None)
    shutil.rmtree(folder, ignore_errors=True)
    return 0
