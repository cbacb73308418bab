// Bundles src/ into the integration. With --check it writes nothing, and fails on any difference.
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";

const outdir = join(import.meta.dirname, "../custom_components/wcdcos/frontend");

const { outputFiles } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/panel.ts", "src/card.ts"],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  write: false,
});

// esbuild tells chunks apart by a hash, which would rename them at every edit. A lazy chunk is
// named after its module here, and a shared one is numbered. The URL's folder holds the version.
const names = new Map();
let shared = 0;
for (const file of outputFiles) {
  const hashed = basename(file.path);
  const stem = hashed.replace(/(-[A-Z0-9]{8})?\.js$/, "");
  const name = stem === "chunk" ? `shared-${++shared}.js` : `${stem}.js`;
  if ([...names.values()].includes(name)) throw new Error(`Two lazy modules are called ${stem}.`);
  names.set(hashed, name);
}
const bundle = new Map(
  outputFiles.map((file) => [
    names.get(basename(file.path)),
    file.text.replace(/"\.\/([\w-]+\.js)"/g, (all, name) =>
      names.has(name) ? `"./${names.get(name)}"` : all,
    ),
  ]),
);

if (process.argv.includes("--check")) {
  const shipped = new Map();
  for (const name of await readdir(outdir)) {
    shipped.set(name, await readFile(join(outdir, name), "utf8"));
  }
  const stale = [...new Set([...bundle.keys(), ...shipped.keys()])].filter(
    (name) => bundle.get(name) !== shipped.get(name),
  );
  if (stale.length) {
    console.error(`The bundle does not match its source (${stale.join(", ")}). Run npm run build.`);
    process.exit(1);
  }
} else {
  await rm(outdir, { recursive: true, force: true });
  await mkdir(outdir);
  for (const [name, text] of bundle) await writeFile(join(outdir, name), text);
}
