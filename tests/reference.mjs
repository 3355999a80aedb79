// Answers one JSON request a line with the reference implementation.
import { createInterface } from "node:readline";
import { decode, encode } from "@toon-format/toon";

for await (const line of createInterface({ input: process.stdin })) {
  const { call, input, options } = JSON.parse(line);
  try {
    console.log(JSON.stringify({ result: { decode, encode }[call](input, options) }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
