import { readEach } from "../src/node/indexer/pages/page-reader.ts";
import { serveThread } from "../src/node/io/threads.ts";

serveThread({ readEach });
