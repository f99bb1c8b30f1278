// Runs the Khronos validator on each file. An error or a warning fails.
const fs = require("fs");
const validator = require("gltf-validator");

async function main() {
  for (const path of process.argv.slice(2)) {
    const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)), { maxIssues: 0 });
    console.log(`${path}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    const faults = issues.messages.filter((issue) => issue.severity <= 1);
    for (const fault of faults.slice(0, 20)) console.log(`  ${fault.pointer}: ${fault.message}`);
    if (faults.length > 0) process.exitCode = 1;
  }
}

main();
