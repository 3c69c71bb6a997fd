import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface SlowLine {
  port: number;
  /** What has been sent to the browser, headers included. */
  bytes: number;
  close(): void;
}

/**
 * A TCP proxy to a port of this machine that behaves as one shared line. The browser's own throttling is no use
 * here, since it does not hold for every request of a worker. A new connection costs a round trip.
 */
export async function slowLine(port: number, bitsPerSecond: number, roundTripMs: number): Promise<SlowLine> {
  const sockets = new Set<Socket>();
  let freeAt = 0;

  /** Passes data on in order, each piece at the time that `arrival` gives it. */
  const relay = (from: Socket, to: Socket, arrival: (bytes: number) => number) => {
    let queue = Promise.resolve();
    const later = (time: number, act: () => void) => {
      queue = queue
        .then(
          () => new Promise<void>((resolve) => setTimeout(resolve, Math.max(0, time - performance.now()))),
        )
        .then(act);
    };
    sockets.add(from.setNoDelay());
    from.on("data", (data) => later(arrival(data.length), () => to.write(data)));
    from.on("close", () => later(0, () => to.end()));
    from.on("error", () => to.destroy());
  };

  const server = createServer((browser) => {
    const host = connect(port, "127.0.0.1");
    const connectedAt = performance.now() + roundTripMs;
    relay(browser, host, () => Math.max(performance.now(), connectedAt) + roundTripMs / 2);
    relay(host, browser, (bytes) => {
      line.bytes += bytes;
      freeAt = Math.max(freeAt, performance.now()) + (bytes * 8000) / bitsPerSecond;
      return freeAt + roundTripMs / 2;
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const line: SlowLine = {
    port: (server.address() as AddressInfo).port,
    bytes: 0,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return line;
}
