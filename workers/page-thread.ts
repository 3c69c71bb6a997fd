import { parentPort } from "node:worker_threads";
import { endpointOf } from "../src/async/node-threads.ts";
import { serve } from "../src/async/remote.ts";
import { readEach } from "../src/indexer/page-reader.ts";

serve({ readEach }, endpointOf(parentPort!));
