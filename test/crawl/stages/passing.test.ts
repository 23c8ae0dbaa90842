// But for their order, these collections must answer as the built-in ones do.
import { expect, test } from "vitest";
import { PassingMap, PassingSet } from "../../../src/model/passing.js";
import { seededRandom } from "../../bench/site.mjs";

const sorted = (values) => [...values].map((value) => JSON.stringify(value)).sort();

test("a passing map and set agree with Map and Set after each of many changes", () => {
  const random = seededRandom(1);
  const keys = Array.from({ length: 12 }, (_, id) => ({ id }));
  const [map, set] = [new PassingMap(), new PassingSet()];
  const [builtInMap, builtInSet] = [new Map(), new Set()];
  for (let step = 0; step < 1000; step++) {
    const key = keys[Math.floor(random() * keys.length)];
    if (random() < 0.5) {
      for (const each of [map, builtInMap]) each.set(key, step);
      for (const each of [set, builtInSet]) each.add(key);
    } else {
      expect([map.delete(key), set.delete(key)]).toEqual([builtInMap.delete(key), builtInSet.delete(key)]);
    }
    expect([map.size, set.size]).toEqual([builtInMap.size, builtInSet.size]);
    expect(keys.map((each) => map.get(each))).toEqual(keys.map((each) => builtInMap.get(each)));
    expect(sorted(map.entries())).toEqual(sorted(builtInMap));
    expect(sorted(set)).toEqual(sorted(builtInSet));
  }
});

test("a loop that deletes as it goes still sees every member", () => {
  const set = new PassingSet();
  for (const member of "abcde") set.add(member);
  const seen = [];
  for (const member of set) {
    set.delete(member);
    seen.push(member);
  }
  expect(sorted(seen)).toEqual(sorted("abcde"));
  expect(set.size).toBe(0);
});
