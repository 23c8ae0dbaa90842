export { tuneGarbageCollector } from "./garbage.js";
export { main } from "./main.js";
export { npmStart } from "./npm-start.js";
