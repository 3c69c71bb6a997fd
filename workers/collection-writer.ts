import { Writer } from "../src/browser/collection/storage/writer.ts";
import { announceSilence, serve } from "../src/core/rpc/workers.ts";

serve(new Writer(announceSilence));
