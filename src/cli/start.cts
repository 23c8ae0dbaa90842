import launch = require("./launch.cjs");

launch(async (args) => (await import("./npm-start.js")).npmStart(args));
