import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { InklingError } from "../../../src/core/errors.ts";
import { oneWorker, Supervisor } from "../../../src/core/rpc/supervisor.ts";
import { serve } from "../../../src/core/rpc/workers.ts";

afterEach(() => vi.useRealTimers());

/** Each worker is the far end of a real channel. `apiOf` gets its number, and the function that kills it. */
function supervised(apiOf, policy, setUp = async () => {}) {
  const workers = [];
  const spawn = () => {
    const { port1, port2 } = new MessageChannel();
    const worker = { isRunning: true };
    serve(
      apiOf(workers.push(worker), () => new Promise(() => worker.die(new RangeError("no memory")))),
      port2,
    );
    return {
      endpoint: port1,
      onFailure: (die) => Object.assign(worker, { die }),
      terminate: () => Object.assign(worker, { isRunning: false }) && port1.close(),
    };
  };
  const supervisor = new Supervisor(oneWorker(spawn, setUp), policy);
  onTestFinished(() => supervisor.close());
  const outcome = () => supervisor.call((api) => api.work()).catch(({ code }) => code);
  return { supervisor, outcome, workers, running: () => workers.map(({ isRunning }) => isRunning) };
}

describe("an error from a worker", () => {
  const thrownBy = (work) =>
    supervised(() => ({ work }))
      .supervisor.call((api) => api.work())
      .catch((error) => error);

  test("keeps its code, its stack and its causes", async () => {
    const error = await thrownBy(function readShard() {
      const cause = new TypeError("fetch failed", { cause: new InklingError("quota", "Full.") });
      throw new InklingError("network", "No shard.", { cause });
    });
    expect(error).toBeInstanceOf(InklingError);
    expect(error).toMatchObject({
      code: "network",
      message: "No shard.",
      stack: expect.stringContaining("readShard"),
    });
    expect(error.cause).toMatchObject({ name: "TypeError", stack: expect.stringContaining("readShard") });
    expect(error.cause.cause).toMatchObject({ code: "quota", message: "Full." });
  });

  test("is unexpected if it is not ours, and may be its own cause", async () => {
    const error = await thrownBy(function decode() {
      const loop = new RangeError("Too long.");
      throw Object.assign(loop, { cause: loop });
    });
    expect(error).toMatchObject({ code: "unexpected", stack: expect.stringMatching(/^RangeError.*decode/s) });
    expect(await thrownBy(() => Promise.reject("plain"))).toMatchObject({
      code: "unexpected",
      message: "plain",
    });
  });
});

describe("a supervisor", () => {
  const dyingUpTo = (last) => (number, die) => ({ work: () => (number <= last ? die() : number) });

  test("starts a worker at the first call, and another at the call after its death, which it gives as the cause", async () => {
    const { supervisor, outcome, running } = supervised(dyingUpTo(1));
    expect(running()).toEqual([]);
    await expect(supervisor.call((api) => api.work())).rejects.toMatchObject({
      code: "worker-failed",
      cause: { name: "RangeError" },
    });
    expect([await outcome(), await outcome(), running()]).toEqual([2, 2, [false, true]]);
  });

  test("stays ready when its worker dies idle, and is not after a call has failed", async () => {
    const { supervisor, outcome, workers } = supervised((number, die) => ({
      work: () => (number > 1 ? die() : number),
    }));
    await outcome();
    workers[0].die(new Error("killed"));
    expect([supervisor.isReady, await outcome(), supervisor.isReady]).toEqual([true, "worker-failed", false]);
  });

  test("that retries runs every call of a dead worker again, on one new worker", async () => {
    const { outcome } = supervised(dyingUpTo(1), { retries: true });
    expect(await Promise.all([outcome(), outcome(), outcome()])).toEqual([2, 2, 2]);
  });

  test("but not over and over, until ten seconds have passed", async () => {
    vi.setSystemTime(0);
    const { outcome } = supervised(dyingUpTo(3), { retries: true });
    expect(await outcome()).toBe("worker-failed");
    vi.setSystemTime(10_000);
    expect(await outcome()).toBe(4);
  });

  test.each([
    [false, [true]],
    [true, [false]],
  ])("with isFragile %s, an error of the work leaves the worker running: %j", async (isFragile, expected) => {
    const { outcome, running } = supervised(() => ({ work: () => Promise.reject(new Error("no")) }), {
      isFragile,
    });
    expect([await outcome(), running()]).toEqual(["unexpected", expected]);
  });

  test("refuses work while it backs off, counting failures only since the last success", async () => {
    vi.setSystemTime(0);
    const backoffMs = (failures) => (failures.length >= 2 ? 1000 : 0);
    const { supervisor, outcome, running } = supervised(
      (number, die) => ({ work: () => (number === 3 ? number : die()), die }),
      { backoffMs },
    );
    for (const _ of [1, 2, 3]) expect(await outcome()).toBe("worker-failed");
    expect(running()).toHaveLength(2);
    vi.setSystemTime(1000);
    expect(await outcome()).toBe(3);
    await supervisor.call((api) => api.die()).catch(() => {});
    expect([await outcome(), running().length]).toEqual(["worker-failed", 4]);
  });

  test("ends a worker whose set-up fails, and tries again at the next call", async () => {
    const apiOf = (number) => ({
      open: () => number > 1 || Promise.reject(new InklingError("storage", "")),
      work: () => number,
    });
    const { outcome, running } = supervised(apiOf, {}, (api) => api.open());
    expect([await outcome(), await outcome(), running()]).toEqual(["storage", 2, [false, true]]);
  });

  test("can be stopped until the next call, and closed for good, which rejects what is under way", async () => {
    const { supervisor, outcome, running } = supervised((number) => ({
      work: () => number,
      wait: () => new Promise(() => {}),
    }));
    await outcome();
    supervisor.stop();
    expect(await outcome()).toBe(2);
    const waiting = supervisor.call((api) => api.wait()).catch(({ code }) => code);
    await outcome();
    supervisor.close();
    expect([await waiting, await outcome(), running()]).toEqual(["closed", "closed", [false, false]]);
  });
});
