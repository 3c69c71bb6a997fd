import * as onnx from "onnxruntime-web/webgpu";
import { Model } from "../src/core/inference/model.ts";
import { serve } from "../src/core/rpc/workers.ts";

serve(new Model({ onnx, provider: "webgpu" }));
