// Imports point down: from the shell to the features, to the state, to the parts, the words and the backend.
import ts from "typescript";
import { expect, test } from "vitest";

/** Lowest first. */
const LAYERS = ["backend", "words", "parts", "state", "features", "shell", "main.ts"];

type Graph = Map<string, string[]>;

const SOURCES = import.meta.glob<string>("../src/**/*.{ts,svelte}", { query: "?raw", import: "default", eager: true });
const texts = new Map(Object.entries(SOURCES).map(([path, text]) => [path.replace("../src/", ""), text]));

function importsOf(file: string, text: string): string[] {
  const named = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
  // Markup can import too, where TypeScript's scanner loses its way.
  const lazy = [...text.matchAll(/\bimport\("([^"]+)"\)/g)].map(([, name]) => name ?? "");
  return [...named, ...lazy]
    .filter((name) => name.startsWith(".") && !/\.(css|json)$/.test(name))
    .map((name) => {
      const path = new URL(name, `file:///${file}`).pathname.slice(1);
      const found = [path, `${path}.ts`, `${path}/index.ts`].find((candidate) => texts.has(candidate));
      if (!found) throw new Error(`${file} imports ${name}, which is not there`);
      return found;
    });
}

const files: Graph = new Map([...texts].map(([file, text]) => [file, importsOf(file, text)]));

const layerOf = (file: string): number => LAYERS.indexOf(file.split("/")[0] ?? "");
const featureOf = (file: string): string | undefined => /^features\/([^/]+)\//.exec(file)?.[1];

function upward(graph: Graph): string[] {
  return [...graph].flatMap(([file, imports]) =>
    imports.filter((other) => layerOf(other) > layerOf(file)).map((other) => `${file} → ${other}`),
  );
}

function amongFeatures(graph: Graph): Graph {
  const features: Graph = new Map();
  for (const [file, imports] of graph) {
    const feature = featureOf(file);
    if (feature === undefined) continue;
    const others = imports.flatMap((other) => featureOf(other) ?? []).filter((other) => other !== feature);
    features.set(feature, [...(features.get(feature) ?? []), ...others]);
  }
  return features;
}

function cycles(graph: Graph): string[] {
  const found: string[] = [];
  const done = new Set<string>();
  function visit(node: string, path: string[]): void {
    if (path.includes(node)) found.push([...path.slice(path.indexOf(node)), node].join(" → "));
    if (done.has(node)) return;
    done.add(node);
    for (const next of new Set(graph.get(node))) visit(next, [...path, node]);
  }
  for (const node of graph.keys()) visit(node, []);
  return found;
}

test("every file is in a layer", () => {
  expect([...files.keys()].filter((file) => layerOf(file) < 0 || /^features\/[^/]+$/.test(file))).toEqual([]);
});

test("no import points up", () => {
  expect(upward(files)).toEqual([]);
});

test("no files and no features import one another in a circle", () => {
  expect(cycles(files)).toEqual([]);
  expect(cycles(amongFeatures(files))).toEqual([]);
});

test("the imports of scripts and of markup are seen, and a wrong one is found", () => {
  expect(files.get("shell/Window.svelte")).toEqual(
    expect.arrayContaining(["shell/Sidebar.svelte", "state/workspace.svelte.ts", "features/editor/Editor.svelte"]),
  );
  const wrong: Graph = new Map([
    ["state/a.ts", ["shell/b.ts"]],
    ["features/one/a.ts", ["features/two/a.ts"]],
    ["features/two/b.ts", ["features/one/b.ts"]],
  ]);
  expect(upward(wrong)).toEqual(["state/a.ts → shell/b.ts"]);
  expect(cycles(amongFeatures(wrong))).toEqual(["one → two → one"]);
});
