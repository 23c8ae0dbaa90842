import { createRequire } from "node:module";

const [folder, url] = process.argv.slice(2);
const { Website } = createRequire(`${folder}/`)("@spider-rs/spider-rs");
await new Website(url).withRespectRobotsTxt(true).build().crawl();
process.exit(0);
