import * as onnx from "onnxruntime-web/webgpu";
import { serve } from "../src/async/remote.ts";
import { Model } from "../src/models/model.ts";

serve(new Model({ onnx, provider: "webgpu" }));
