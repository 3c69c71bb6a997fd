import { serveThread } from "../src/async/node-threads.ts";
import { readEach } from "../src/indexer/page-reader.ts";

serveThread({ readEach });
