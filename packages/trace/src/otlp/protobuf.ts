import protobuf from "protobufjs";
import { LIMITS } from "../limits.ts";

/**
 * The parts of OTLP that Spanreel keeps, named as in OTLP's JSON, so that one reader serves both encodings.
 * As proto2, a string that is not valid UTF-8 is mended, where proto3 would refuse the whole request.
 */
const SCHEMA = `
  syntax = "proto2";

  message TraceRequest { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; }
  message Span {
    optional bytes traceId = 1;
    optional bytes spanId = 2;
    optional bytes parentSpanId = 4;
    optional string name = 5;
    optional int32 kind = 6;
    optional fixed64 startTimeUnixNano = 7;
    optional fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9;
    optional uint32 droppedAttributesCount = 10;
    repeated Event events = 11;
    repeated Link links = 13;
    optional SpanStatus status = 15;
    optional fixed32 flags = 16;
  }
  message Event { optional fixed64 timeUnixNano = 1; optional string name = 2; repeated KeyValue attributes = 3; }
  message Link { optional bytes traceId = 1; optional bytes spanId = 2; repeated KeyValue attributes = 4; }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }

  message LogsRequest { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { repeated ScopeLogs scopeLogs = 2; }
  message ScopeLogs { repeated LogRecord logRecords = 2; }
  message LogRecord {
    optional fixed64 timeUnixNano = 1;
    optional AnyValue body = 5;
    repeated KeyValue attributes = 6;
    optional bytes traceId = 9;
    optional bytes spanId = 10;
    optional fixed64 observedTimeUnixNano = 11;
    optional string eventName = 12;
  }

  message Resource { repeated KeyValue attributes = 1; }
  message Scope { optional string name = 1; optional string version = 2; repeated KeyValue attributes = 3; }
  message KeyValue { optional string key = 1; optional AnyValue value = 2; }
  message AnyValue {
    optional string stringValue = 1;
    optional bool boolValue = 2;
    optional int64 intValue = 3;
    optional double doubleValue = 4;
    optional ArrayValue arrayValue = 5;
    optional KeyValueList kvlistValue = 6;
    optional bytes bytesValue = 7;
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }

  message Response { optional PartialSuccess partialSuccess = 1; }
  message PartialSuccess { optional int64 rejected = 1; optional string errorMessage = 2; }
  message Status { optional string message = 2; }
`;

type MessageName = "TraceRequest" | "LogsRequest" | "Response" | "Status";

let schema: protobuf.Root | undefined;

function messageType(name: MessageName): protobuf.Type {
  if (!schema) {
    // Each level of an attribute is three messages deep, and the library stops at 100.
    const depth = Math.max(protobuf.util.recursionLimit, LIMITS.jsonNesting);
    protobuf.util.recursionLimit = depth;
    protobuf.Reader.recursionLimit = depth;
    schema = protobuf.parse(SCHEMA).root;
  }
  return schema.lookupType(name);
}

/** The fields that were sent are the result's own properties. Those of bytes are each a `Buffer`. */
export function decodeProtobuf(name: MessageName, bytes: Uint8Array): object {
  return messageType(name).decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
}

export function encodeProtobuf(name: MessageName, message: object): Uint8Array {
  const type = messageType(name);
  return type.encode(type.fromObject(message)).finish();
}
