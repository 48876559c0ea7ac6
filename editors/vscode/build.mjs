// Builds irls.vsix: the extension, the graph view, and the server with its dependencies. Run by `npm run package`.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const project = path.resolve("../..");
const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");

/** Bundles the scripts, and returns the folders of the npm packages that went into them. */
async function bundleScripts() {
  const common = { bundle: true, minify: true, metafile: true, outdir: "dist" };
  const results = await Promise.all([
    build({ ...common, entryPoints: ["src/extension.ts", "src/layout.ts"], platform: "node", external: ["vscode"] }),
    build({ ...common, entryPoints: ["src/webview/view.ts", "src/webview/view.css"] }),
  ]);
  const inputs = results.flatMap((result) => Object.keys(result.metafile.inputs));
  return [...new Set(inputs.flatMap((input) => input.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []))].sort();
}

function writeNotices(packages) {
  const notices = packages.map((folder) => {
    const { name, version, license } = JSON.parse(fs.readFileSync(`${folder}/package.json`, "utf8"));
    const files = fs.readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => fs.readFileSync(`${folder}/${file}`, "utf8"))];
  });
  fs.writeFileSync("dist/NOTICES.txt", notices.flat().join("\n\n"));
}

/** Takes only pure-Python wheels, so that one VSIX runs on every platform and every Python from 3.11 on. */
function bundleServer() {
  const portable = ["--only-binary=:all:", "--platform=any", "--implementation=py", "--python-version=3.11"];
  const install = ["install", "--quiet", "--disable-pip-version-check", "--no-compile", "--target=dist/server"];
  execFileSync(python, ["-m", "pip", ...install, ...portable, project], { stdio: "inherit" });
  // Both of these hold paths of the machine that built them.
  fs.rmSync("dist/server/bin", { recursive: true, force: true });
  for (const folder of fs.readdirSync("dist/server").filter((name) => name.endsWith(".dist-info"))) {
    fs.rmSync(`dist/server/${folder}/direct_url.json`, { force: true });
  }
}

fs.rmSync("dist", { recursive: true, force: true });
writeNotices(await bundleScripts());
bundleServer();
fs.copyFileSync(`${project}/LICENSE`, "LICENSE");
await createVSIX({ packagePath: "irls.vsix", dependencies: false, allowMissingRepository: true });
