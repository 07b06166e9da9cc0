import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scripts } from "../package.json";

const ROOT = join(import.meta.dirname, "..");
const pages = ["", "docs"].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name)),
);

const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, first]) => first);
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

test.each(pages)("the links, paths and scripts that %s names exist", (page) => {
  const text = read(page);
  const links = all(text.replace(/```[^]*?```|`.*?`/g, ""), /\]\((?!https?:)(.+?)\)/g).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return (
      !existsSync(join(ROOT, target)) ||
      (anchor &&
        !all(read(target), /^#+ (.*)/gm)
          .map(anchorOf)
          .includes(anchor))
    );
  });
  const paths = all(text, /`((?:assembly|host|tools|tests|bench|examples|docs)\/[\w./-]*)`/g).filter(
    (path) => !/_name\.py$/.test(path) && !existsSync(join(ROOT, path)),
  );
  const commands = all(text, /npm run (?:-s )?([\w:-]+)/g).filter((name) => !(name in scripts));
  expect([...links, ...paths, ...commands]).toEqual([]);
});
