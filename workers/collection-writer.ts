import { serve } from "../src/async/remote.ts";
import { Writer } from "../src/collection/storage/writer.ts";

serve(new Writer());
