import * as onnx from "onnxruntime-web/wasm";
import { Model } from "../src/core/inference/model.ts";
import { serve } from "../src/core/rpc/workers.ts";

// The runtime starts its threads from this same script.
if (!self.name.startsWith("em-pthread")) serve(new Model({ onnx, provider: "wasm" }));
