export {
  type Decoded,
  decodeLogs,
  decodeTraces,
  type Encoding,
  type Rejected,
  readRequest,
} from "./decode.ts";
export { encodeResponse, encodeStatus, encodeTraces, logsToJson, tracesToJson } from "./encode.ts";
