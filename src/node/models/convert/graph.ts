import proto from "onnx-proto";
import type { Bytes } from "../../../core/util/bytes.ts";

const { ModelProto, TensorProto, AttributeProto } = proto.onnx;
const { FLOAT, INT8, INT64 } = TensorProto.DataType;

export const FLOAT_TYPE = FLOAT;

type Values = Float32Array | Int8Array | BigInt64Array;
/** A number is an integer attribute; a float says so. */
type Attributes = Record<string, number | number[] | { float: number }>;

/** Collects ONNX nodes and constants. Values are referred to by name. */
export class Graph {
  private readonly node: proto.onnx.INodeProto[] = [];
  private readonly initializer: proto.onnx.ITensorProto[] = [];

  constant(name: string, values: Values, dims = [values.length]): string {
    const dataType = values instanceof Float32Array ? FLOAT : values instanceof Int8Array ? INT8 : INT64;
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.initializer.push({ name, dataType, dims, rawData });
    return name;
  }

  ints(...values: number[]): string {
    return this.constant(`c${this.initializer.length}`, BigInt64Array.from(values, BigInt));
  }

  /** An operator with one output. A name such as `com.microsoft.Gelu` picks ONNX Runtime's own. */
  op(operator: string, input: string[], attributes: Attributes = {}): string {
    return this.ops(1, operator, input, attributes)[0]!;
  }

  ops(count: number, operator: string, input: string[], attributes: Attributes = {}): string[] {
    const { INT, INTS, FLOAT } = AttributeProto.AttributeType;
    const output = Array.from({ length: count }, (_, at) => `v${this.node.length}.${at}`);
    const attribute = Object.entries(attributes).map(([name, value]) => {
      if (typeof value === "number") return { name, type: INT, i: value };
      return Array.isArray(value) ? { name, type: INTS, ints: value } : { name, type: FLOAT, f: value.float };
    });
    const path = operator.split(".");
    this.node.push({ opType: path.pop(), domain: path.join("."), input, output, attribute });
    return output;
  }

  /** The constants alone, to be put in front of any graph that uses them. */
  encodeConstants(): Bytes {
    return ModelProto.encode({ graph: { initializer: this.initializer } }).finish() as Bytes;
  }

  /** An input has an integer for each token, or with a `width` that many floats. */
  encode(inputs: { name: string; width?: number }[], output: { name: string; value: string }): Bytes {
    const dim = [{ dimParam: "texts" }, { dimParam: "tokens" }];
    const typeOf = (width?: number) =>
      width
        ? { elemType: FLOAT, shape: { dim: [...dim, { dimValue: width }] } }
        : { elemType: INT64, shape: { dim } };
    return ModelProto.encode({
      irVersion: 8,
      opsetImport: [
        { domain: "", version: 17 },
        { domain: "com.microsoft", version: 1 },
      ],
      graph: {
        name: "bert",
        node: [...this.node, { opType: "Identity", input: [output.value], output: [output.name] }],
        initializer: this.initializer,
        input: inputs.map(({ name, width }) => ({ name, type: { tensorType: typeOf(width) } })),
        output: [{ name: output.name, type: { tensorType: { elemType: FLOAT } } }],
      },
    }).finish() as Bytes;
  }
}
