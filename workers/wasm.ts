import * as onnx from "onnxruntime-web/wasm";
import { serve } from "../src/async/remote.ts";
import { Model } from "../src/models/model.ts";

// The runtime starts its threads from this same script.
if (!self.name.startsWith("em-pthread")) serve(new Model({ onnx, provider: "wasm" }));
