import { createPython, run } from "krait";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { runKrait } from "../run-krait.ts";
import { serve } from "./wheels.ts";

async function site() {
  const seen: string[] = [];
  const closed: string[] = [];
  const origin = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, "http://127.0.0.1");
    const body = (await buffer(request)).toString();
    seen.push(pathname);
    response.on("close", () => closed.push(pathname));
    if (pathname === "/echo")
      response
        .setHeader("set-cookie", ["a=1", "b=2"])
        .end(`${request.method} ${request.headers["x-note"] ?? request.headers.cookie} ${body}`);
    else if (pathname === "/to") response.writeHead(302, { location: searchParams.get("url")! }).end();
    else if (pathname === "/zipped") response.setHeader("content-encoding", "gzip").end(gzipSync("unzipped"));
    else if (pathname === "/large") response.end(Buffer.alloc(3_000_000, "line\n"));
    else if (pathname === "/cut")
      response.setHeader("content-length", 99).write("part", () => setTimeout(() => request.socket.end(), 50));
    else if (pathname === "/endless") response.write("first\n");
    else if (pathname !== "/silent") response.writeHead(404, "Not Here").end("no such page");
  });
  return { origin, seen, closed, host: origin.slice("http://".length) };
}

const PROGRAM = `
import http.client, sys, threading, urllib.error
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen
site = sys.argv[1]
with urlopen(Request(site + "/echo", b"data", {"X-Note": "hi"}, method="PUT")) as response:
    print(response.status, response.read(), response.headers.get_all("Set-Cookie"))
print(urlopen(site + "/echo", iter([b"in ", b"chunks"])).read())
response = urlopen(site + "/to?url=/zipped")
print(response.url.removeprefix(site), response.read(), response.headers["Content-Encoding"])
print(sum(1 for line in urlopen(site + "/large")), urlopen(site + "/endless").readline())
opener = build_opener(HTTPCookieProcessor())
print([opener.open(site + "/echo").read() for _ in "12"])
for path, timeout in ("/missing", None), ("/cut", None), ("/silent", 0.05):
    try:
        urlopen(site + path, timeout=timeout).read()
    except urllib.error.HTTPError as error:
        print(error, error.read())
    except (OSError, http.client.HTTPException) as error:
        print(repr(getattr(error, "reason", error)))
connection = http.client.HTTPConnection(site.removeprefix("http://"))
for method in "HEAD", "DELETE":
    connection.request(method, "/echo")
    print(connection.getresponse().read())
bodies = []
threads = [threading.Thread(target=lambda: bodies.append(urlopen(site + "/zipped").read())) for _ in "12"]
for step in "start", "join":
    for thread in threads: getattr(thread, step)()
print(bodies)
try:
    urlopen(site.replace("http", "https"))
except urllib.error.URLError as error:
    print("no TLS:", "SSL" in str(error))
`;
const OUTPUT = `200 b'PUT hi data' ['a=1', 'b=2']
b'POST undefined in chunks'
/zipped b'unzipped' None
600000 b'first\\n'
[b'GET undefined ', b'GET a=1; b=2 ']
HTTP Error 404: Not Here b'no such page'
IncompleteRead(4 bytes read, 95 more expected)
TimeoutError('timed out')
b''
b'DELETE undefined '
[b'unzipped', b'unzipped']
no TLS: True
`;
const OPEN = "from urllib.request import urlopen\n";

test("urllib works in the command", async () => {
  const result = await runKrait(["-c", PROGRAM, (await site()).origin], { build: "release", env: { no_proxy: "*" } });
  expect(result).toEqual({ stdout: OUTPUT, stderr: "", status: 0 });
});

test("urllib works in the library", async () => {
  let output = "";
  await run(PROGRAM, {
    argv: ["", (await site()).origin],
    allowHosts: ["127.0.0.1"],
    stdout: (text) => (output += text),
  });
  expect(output).toBe(OUTPUT);
});

test("HTTPS works, and only with a certificate that the host trusts", async () => {
  const folder = mkdtempSync(join(tmpdir(), "krait-tls-"));
  const [key, cert] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });
  const credentials = { key: readFileSync(key), cert: readFileSync(cert) };
  const origin = await serve((_, response) => response.end("private"), credentials);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const open = (NODE_EXTRA_CA_CERTS: string) =>
    runKrait(["-c", `${OPEN}print(urlopen("${origin}").read())`], {
      build: "release",
      env: { no_proxy: "*", NODE_EXTRA_CA_CERTS },
    });
  expect(await open(cert)).toEqual({ stdout: "b'private'\n", stderr: "", status: 0 });
  expect(await open("")).toMatchObject({ stdout: "", stderr: expect.stringMatching(/URLError.*certificate/) });
});

test("only allowed hosts are reached, redirects included", async () => {
  const [allowed, other] = [await site(), await site()];
  const open = (url: string, allowHosts?: string[]) =>
    run(`${OPEN}urlopen(url).status`, { inputs: { url }, allowHosts });
  const refusal = `${other.host} is not among the allowed hosts`;
  expect(await open(`${allowed.origin}/to?url=/echo`, [allowed.host])).toBe(200);
  await expect(open(`${allowed.origin}/to?url=${other.origin}/echo`, [allowed.host])).rejects.toThrow(refusal);
  for (const allowHosts of [undefined, [allowed.host], ["*.localhost", "localhost"]])
    await expect(open(`${other.origin}/echo`, allowHosts)).rejects.toThrow(refusal);
  const direct = `import _host; _host.HostObject(("http", "GET", "http://${allowed.host}@${other.host}/", (), b""))`;
  await expect(run(direct, { allowHosts: [allowed.host] })).rejects.toThrow(refusal);
  const sandboxed = await runKrait(["--sandbox", "-c", `${OPEN}urlopen("${other.origin}")`], { build: "release" });
  expect(sandboxed.stderr).toContain(refusal);

  using py = await createPython({ allowHosts: [allowed.host] });
  const code = `${OPEN}urlopen("${allowed.origin}/echo").status`;
  expect(await py.fork().run(code)).toBe(200);
  await expect(py.fork({ allowHosts: [] }).run(code)).rejects.toThrow("is not among");
  await expect(run(code, { snapshot: py.snapshot() })).rejects.toThrow("is not among");
  expect(() => py.runSync(code)).toThrow("a synchronous call cannot wait for HTTP");
  await expect(createPython({ allowHosts: [allowed.origin] })).rejects.toThrow("must be an array of hosts");
  expect(other.seen).toEqual([]);
});

test("a proxy is refused, and not bypassed", async () => {
  const [proxy, target] = [await site(), await site()];
  const options = { env: { http_proxy: proxy.origin }, allowHosts: ["127.0.0.1"] };
  await expect(run(`${OPEN}urlopen("${target.origin}")`, options)).rejects.toThrow("through a proxy");
  expect([proxy.seen, target.seen]).toEqual([[], []]);
});

test("a request ends with its call's signal, or with its interpreter", async () => {
  const { origin, seen, closed } = await site();
  const py = await createPython({ allowHosts: ["127.0.0.1"] });
  const stopper = new AbortController();
  const waiting = py.run(`${OPEN}kept = urlopen("${origin}/endless"); urlopen("${origin}/silent")`, {
    signal: stopper.signal,
  });
  await vi.waitUntil(() => seen.includes("/silent"), 30_000);
  stopper.abort(new Error("stopped"));
  await expect(waiting).rejects.toThrow("stopped");
  expect(await py.run("kept.readline().decode()")).toBe("first\n");
  py.dispose();
  await vi.waitUntil(() => closed.length === 2, 30_000);
});
