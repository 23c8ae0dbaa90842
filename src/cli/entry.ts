export { main } from "./main.js";
export { npmStart } from "./npm-start.js";
export { limitHeapGrowth } from "./heap-growth.js";
