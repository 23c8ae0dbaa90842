#!/usr/bin/env node
import launch = require("./launch.cjs");

launch(({ main }, args) => main(args, "crawlite"));
