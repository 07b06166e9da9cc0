import { expect, test } from "vitest";
import { parseMarker } from "../../host/packages/markers.ts";
import { compareVersions, parseSpecifiers, parseVersion, satisfies } from "../../host/packages/versions.ts";

test("versions sort as PEP 440 says", () => {
  const order = `0.9 1.dev0 1.0.dev456 1.0a1 1.0a2.dev4 1.0alpha12 1.0b2 1.0b2.post3.dev4 1.0b2.post3 1.0c1 v1.0RC2 1.0
    1.0+abc.5 1.0+abc.7 1.0+5 1.0+5.a 1.0.post4.dev3 1.0-4 1.0.2 1.0.15 1.1.dev1 1!0.1`.split(/\s+/);
  const versions = order.map((text) => parseVersion(text)!);
  versions.forEach((left, first) =>
    versions.forEach((right, second) =>
      expect(Math.sign(compareVersions(left, right)), `${left.text} ${right.text}`).toBe(Math.sign(first - second)),
    ),
  );
});

test.each([
  ["==1.1", "1.1.0 1.1+local", "1.1.post1 1.1a1"],
  ["==1.1+a", "1.1+A", "1.1 1.1+b"],
  ["==1.0.*", "1 1.0.5 1.0rc1", "1.1 1!1.0"],
  ["!=1.1.*, >=1", "1.10 1.0", "1.1.3 0.9"],
  ["~=1.4.5", "1.4.5 1.4.9", "1.5 1.4.4"],
  ["~=2.2", "2.9", "3.0 2.1"],
  [">1.7", "1.7.1", "1.7 1.7.post1 1.7+x"],
  ["<2", "1.9 1.9rc1", "2 2.0rc1"],
  ["===1.0", "1.0", "1.0.0"],
])("%s", (text, allowed, excluded) => {
  const fits = (version: string) => parseSpecifiers(text)!.every((each) => satisfies(parseVersion(version)!, each));
  expect(`${allowed} ${excluded}`.split(" ").filter(fits).join(" ")).toBe(allowed);
});

test.each([
  ['python_version > "3.9"', true],
  ['"3.9" >= python_version', false],
  ['python_full_version == "3.14.*"', true],
  ['os.name == "posix" or extra == "a" and extra == "b"', true],
  ['(os_name == "posix" or extra == "a") and extra == "b"', false],
  ["sys_platform not in 'win32 cygwin' and 'rai' in implementation_name", true],
  ['platform_python_implementation == "CPython"', false],
])("the marker %s is %s", (text, value) => expect(parseMarker(text)("")).toBe(value));
