#!/usr/bin/env node
import launch = require("./launch.cjs");

launch(async (args) => (await import("./main.js")).main(args, "crawlite"));
