import { parse } from "../query.js";

export function fuzz(data) {
  parse(data.toString());
}
