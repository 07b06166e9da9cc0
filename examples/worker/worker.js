import { createApp } from "./build/index.js";

export default {
  async fetch(request) {
    const app = await createApp();
    try {
      const summary = await app.call("handle", await request.text());
      return new Response(summary, { headers: { "content-type": "application/json" } });
    } finally {
      app.dispose();
    }
  },
};
