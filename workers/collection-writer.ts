import { Writer } from "../src/browser/collection/storage/writer.ts";
import { serve } from "../src/core/rpc/workers.ts";

serve(new Writer());
