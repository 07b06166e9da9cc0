// One embedded interpreter: how it is made, from the boot image or as a copy, and how it is saved.
import type { HostObjects } from "../builtins/objects.ts";
import type { LinkedModule } from "../jit/install.ts";
import { requestMaker, startTransfer } from "../network/requests.ts";
import { MemoryAccount } from "../system/memory-account.ts";
import { MemoryFiles } from "../system/memory-files.ts";
import {
  obstacleToSaving,
  restoreDescriptors,
  type SavedChannel,
  saveDescriptors,
} from "../system/saved-descriptors.ts";
import type { Assets } from "./assets.ts";
import { Driver } from "./driver.ts";
import { Reference } from "./encode.ts";
import { hashKeyFor } from "./hash-key.ts";
import { Later } from "./host-calls.ts";
import { copyMemory, memorySizeOf, restoreImage, restoreImageWithHelp, saveImage, usedRuns } from "./image.ts";
import { Instance } from "./instances.ts";
import { DEFAULT_LIMITS, mergeLimits } from "./limits.ts";
import { bindByPath, bindModules, missingFunction } from "./modules.ts";
import { EmbeddedPlatform } from "./platform.ts";
import { Runtime } from "./runtime.ts";
import { packSnapshot, unpackSnapshot } from "./snapshot.ts";
import { StreamCalls } from "./stream-calls.ts";
import { StandardStreams } from "./streams.ts";
import type { Surroundings } from "./surroundings.ts";
import type { ForkOptions, PythonOptions } from "./types.ts";

/** What the host keeps for an interpreter, apart from its files. */
interface HostState {
  environment: Record<string, string | undefined>;
  age: number;
  descriptors: SavedChannel[];
  /** Of a function from `modules`, its path. */
  references: [number: number, isOpaque: boolean, path?: string[]][];
  lastReference: number;
  lastTicket: number;
}

/** What a new interpreter is a copy of. */
interface Origin {
  state: HostState;
  files(account: MemoryAccount): MemoryFiles;
  /** With the memory filled in. */
  instance: Instance;
  /** A fork's, which can keep its functions and the host's objects. */
  objects?: HostObjects;
  references?: Map<number, Reference>;
  /** Those of the units in its memory. Without them the units are dropped. */
  compiled?: Iterable<[index: number, linked: LinkedModule]>;
}

/** The interpreter's own work is under no limit but that on memory. */
const UNLIMITED = { limits: { timeoutMs: Infinity, maxSteps: Infinity, maxRecursionDepth: 1000 } };
const GIVEN_AS_VALUE = "a function that was passed as a value is not part of a snapshot: offer it in `modules`";

function environmentOf(variables: Record<string, string | undefined>): Record<string, string | undefined> {
  const given = Object.entries(variables).filter(([, value]) => value !== undefined);
  return Object.assign(Object.create(null) as object, Object.fromEntries(given));
}

export class Interpreter {
  readonly driver: Driver;
  private memoryFiles: MemoryFiles | undefined;
  private platform: EmbeddedPlatform | undefined;
  /** What a fork inherits. */
  private readonly inherited: ForkOptions;

  private constructor(
    private readonly surroundings: Surroundings,
    private readonly assets: Assets,
    options: PythonOptions,
    origin?: Origin,
  ) {
    const { stdout = surroundings.stdout, stderr = surroundings.stderr, stdin, modules, mounts, jit = true } = options;
    const limits = mergeLimits(mergeLimits(DEFAULT_LIMITS, surroundings.limits), options.limits);
    const account = new MemoryAccount(limits.maxMemoryBytes);
    const driver = (this.driver = new Driver(surroundings, account, limits));
    const streams = (driver.streams = new StandardStreams(new StreamCalls(driver), { stdout, stderr, stdin }));
    const files = (this.memoryFiles = origin?.files(account) ?? new MemoryFiles(account));
    for (const [path, data] of Object.entries(options.files ?? {})) files.write(path, data);
    if (mounts?.length && !surroundings.mountFolders) throw new TypeError("the option mounts needs Node");
    const allowHosts = [...(options.allowHosts ?? [])];
    this.inherited = { stdout, stderr, stdin, limits, modules, mounts, jit, allowHosts };
    this.platform = new EmbeddedPlatform(
      mounts?.length ? surroundings.mountFolders!(files, mounts) : files,
      account,
      streams.files,
      environmentOf(options.env ?? origin?.state.environment ?? {}),
      (milliseconds) => driver.sleep(milliseconds),
      (status) => driver.exit(status),
      origin?.state.age,
    );
    const ownAssets = assets.waitingIn ? { ...assets, ...assets.waitingIn(driver) } : assets;
    const builtins = { offerPrompt: (text: string) => streams.offerPrompt(text) };
    const runtime = new Runtime(ownAssets, this.platform, builtins, origin?.instance);
    runtime.objects.granted.set(
      "http",
      requestMaker(allowHosts, (request) => startTransfer(request, driver)),
    );
    if (origin?.objects) runtime.objects.copyFrom(origin.objects);
    if (!origin) runtime.restore(hashKeyFor(options.hashSeed));
    account.watch(runtime.core);
    driver.connect(runtime);
    driver.onEnd = () => (this.memoryFiles = this.platform = undefined);
    if (origin) this.adopt(origin, options);
    else this.prepare("start", options.argv ?? [""]);
    if (origin ? !origin.references : modules) this.prepare("install_modules", bindModules(modules ?? {}));
    if (jit) runtime.jitOptions = { isEager: jit === "eager" };
  }

  static create(surroundings: Surroundings, assets: Assets, options: PythonOptions): Interpreter {
    return new Interpreter(surroundings, assets, options);
  }

  static async restore(surroundings: Surroundings, assets: Assets, options: PythonOptions): Promise<Interpreter> {
    const { build, touchMemory } = surroundings;
    const { state, files, image } = unpackSnapshot<HostState>(build, options.snapshot!);
    const instance = Instance.of(assets.core, memorySizeOf(image));
    if (touchMemory && instance.isNew) await restoreImageWithHelp(instance.core.memory, image, touchMemory);
    else restoreImage(instance.core.memory, image);
    return new Interpreter(surroundings, assets, options, {
      state,
      files: (account) => MemoryFiles.load(files, account),
      instance,
      compiled: options.jit === false ? undefined : assets.compiled,
    });
  }

  prepare(helper: string, ...args: unknown[]): void {
    const { driver } = this;
    driver.perform(driver.helper(helper, args, undefined, UNLIMITED), false);
  }

  private adopt({ state, references, compiled }: Origin, { modules = {}, argv, env }: ForkOptions): void {
    const { bridge, runtime } = this.driver;
    if (compiled) runtime!.modules.adopt(compiled);
    else runtime!.core.dropCompiledCode();
    restoreDescriptors(runtime!.system, state.descriptors);
    bridge.lastReference = state.lastReference;
    this.driver.tickets.last = state.lastTicket;
    for (const [number, isOpaque, path] of state.references) {
      const lost = (): Reference => (isOpaque ? new Reference(undefined, true) : missingFunction(GIVEN_AS_VALUE));
      bridge.references.set(number, references?.get(number) ?? (path ? bindByPath(modules, path) : lost()));
    }
    this.prepare("start_copy", argv, env !== undefined);
  }

  get files(): MemoryFiles {
    this.driver.checkAlive();
    return this.memoryFiles!;
  }

  /** `action` is what to call it in an error. */
  private hostState(action: string, canCopyObjects: boolean): HostState {
    const { driver } = this;
    const { bridge } = driver;
    const refuse = (reason: string): never => {
      throw new Error(`cannot ${action}: ${reason}`);
    };
    driver.checkAlive();
    if (driver.session) refuse("a call is under way");
    const { objects, system } = driver.runtime!;
    const obstacle = (): string | undefined => {
      const isPending = (reference: Reference): boolean => reference instanceof Later && !reference.isDropped;
      if (driver.tickets.wantedCount || [...bridge.references.values()].some(isPending))
        return "a thread or a task is waiting for the host";
      if (canCopyObjects ? !objects.canBeCopied : objects.count)
        return `the script holds an HTTP response${canCopyObjects ? "" : " or a zlib object"}, whose state is outside Python: delete it first`;
      return obstacleToSaving(system);
    };
    // It may be only garbage that is in the way.
    if (obstacle()) driver.perform(driver.helper("collect", []), false);
    const reason = obstacle();
    if (reason) refuse(reason);
    return {
      environment: this.platform!.environment,
      age: this.platform!.age,
      descriptors: saveDescriptors(system),
      references: [...bridge.references].map(([number, { isOpaque, path }]) => [number, isOpaque, path]),
      lastReference: bridge.lastReference,
      lastTicket: driver.tickets.last,
    };
  }

  snapshot(): Uint8Array {
    const state = this.hostState("take a snapshot", false);
    const { core } = this.driver.runtime!;
    const image = saveImage(core.memory, usedRuns(core));
    return packSnapshot(this.surroundings.build, { state, files: this.files.save(), image });
  }

  fork(own: ForkOptions): Interpreter {
    const state = this.hostState("fork", true);
    const { core, objects, modules } = this.driver.runtime!;
    const given = Object.entries(own).filter(([, value]) => value !== undefined);
    const limits = mergeLimits(this.inherited.limits!, own.limits);
    const options = { ...this.inherited, ...Object.fromEntries(given), limits };
    const kept = [...this.driver.bridge.references].filter(([, { path }]) => !(path && own.modules));
    const instance = Instance.of(this.assets.core, core.claimedBytes() >>> 0);
    copyMemory(instance.core.memory, core.memory, usedRuns(core));
    const copy = new Interpreter(this.surroundings, this.assets, options, {
      state,
      files: (account) => this.files.clone(account),
      instance,
      objects,
      references: new Map(kept),
      compiled: options.jit === false ? undefined : modules.all,
    });
    if (own.modules) copy.prepare("install_modules", bindModules(own.modules));
    return copy;
  }
}
