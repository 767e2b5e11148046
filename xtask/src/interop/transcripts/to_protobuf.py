"""Converts a file of OTLP JSON, one document or one a line, to protobuf."""

import base64
import json
import sys

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

IDS = {"traceId", "spanId", "parentSpanId"}


def with_standard_ids(fields):
    """OTLP writes ids in hexadecimal, where protobuf's own JSON has Base64."""
    for key in IDS & fields.keys():
        if len(fields[key]) in (16, 32):
            fields[key] = base64.b64encode(bytes.fromhex(fields[key])).decode()
    return fields


decoder = json.JSONDecoder(object_hook=with_standard_ids)
with open(sys.argv[1], encoding="utf-8") as source, open(sys.argv[2], "wb") as target:
    text = source.read()
    while text := text.lstrip():
        document, end = decoder.raw_decode(text)
        text = text[end:]
        target.write(ParseDict(document, TracesData(), ignore_unknown_fields=True).SerializeToString())
