import { Writer } from "../src/browser/collection/storage/writer.ts";
import { serve } from "../src/core/rpc/connection.ts";

serve(new Writer());
