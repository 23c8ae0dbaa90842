import launch = require("./launch.cjs");

launch(({ npmStart }, args) => npmStart(args));
