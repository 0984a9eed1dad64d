import * as api from "preflight-wasm";
import { answers } from "./answers.mjs";

const preflight = await api.load();

export default {
  fetch: async (request) => Response.json(request.body ? answers(api, preflight, await request.json()) : []),
};
