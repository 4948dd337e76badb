const depth = (n) => (n ? 1 + depth(n - 1) : 0);
const input = require("fs").readFileSync("/dev/stdin", "utf8");
if (parseInt(input) === 3 && depth(500000)) console.log(require("./lib/answers").text);
