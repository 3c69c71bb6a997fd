// Some packages' types ask for Node's, which would let `process` and `Buffer` into browser code. They get these instead.
export {};
