// A shop's users write their own discount rules in Python.
//   PUT /rules/NAME    with source that defines discount(order)
//   POST /rules/NAME   with an order as JSON
import { createServer } from "node:http";
import { createPython, LimitError, PythonError } from "krait";

const MAX_BODY_SIZE = 100_000;
const members = new Set(["ada", "grace"]);
const rules = new Map();

// All that a rule can reach.
const sandbox = {
  modules: { shop: { is_member: async (customer) => members.has(customer) } },
  limits: { timeoutMs: 500, maxMemoryBytes: 32 << 20 },
  stdout() {},
  stderr() {},
};

async function save(name, source) {
  const python = await createPython(sandbox);
  await python.run(source, { filename: "rule.py" });
  rules.set(name, python);
  return { saved: name };
}

async function apply(name, order) {
  // Each order gets a copy, so a rule cannot carry anything from one to the next.
  const python = rules.get(name).fork();
  try {
    return { discount: Number(await python.call("discount", order)) };
  } finally {
    python.dispose();
  }
}

async function answer(request) {
  const [, name] = /^\/rules\/(\w+)$/.exec(request.url) ?? [];
  let body = "";
  for await (const text of request.setEncoding("utf8")) {
    if ((body += text).length > MAX_BODY_SIZE) return [413, { error: "the body is too long" }];
  }
  if (name && request.method === "PUT") return [200, await save(name, body)];
  if (rules.has(name) && request.method === "POST") return [200, await apply(name, JSON.parse(body))];
  return [404, { error: "there is no such rule" }];
}

function describe(error) {
  if (error instanceof PythonError) return [422, { error: `${error.type}: ${error.message}`, line: error.line }];
  if (error instanceof LimitError) return [422, { error: error.message, limit: error.kind }];
  return [400, { error: error.message }];
}

const server = createServer(async (request, response) => {
  const [status, result] = await answer(request).catch(describe);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(result));
});
server.listen(process.env.PORT ?? 8080, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
