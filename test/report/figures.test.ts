import { expect, test } from "vitest";
import { movementOf } from "../../src/report/changes/figures.js";

test.each<[unknown, unknown]>([
  ["£1,299.00", "£999.00"],
  ["1.299,00 €", "999,99 €"],
  ["1\u202f299,50 kr", "1 299,05 kr"],
  ["1 299,50 kr", "300 kr"],
  ["CHF 1'299.–", "CHF 999.90"],
  ["CHF 1’299.50", "CHF 1’299.–"],
  ["₹1,29,900", "₹99,900"],
  ["Rs.1,299", "Rs.999"],
  ["299,-", "199,-"],
  ["1.299 €", "999 €"],
  ["1.299 €", "5,50 €"],
  ["1.30", "1.299"],
  ["1,30 €", "1,299 €"],
  ["2", "1.875"],
  ["1,299", "25"],
  ["1.000.000", "999.999"],
  ["0.2", "0.125"],
  ["$1", "$.99"],
  ["3", "-5"],
  ["−2 °C", "−7 °C"],
  ["£1", "-£5"],
  ["£1", "£-5"],
  ["Lamp-7", "Lamp-5"],
  ["Price - £7", "Price - £5"],
  ["١٬٢٩٩٫٥٠", "٩٩٩"],
  ["१२९९", "९९९"],
  ["￥１，２９９", "￥９９９"],
  ["1.2k", "950"],
  ["1.2万", "9800"],
  ["£30", "Was £30, now £25"],
  ["£10–£20", "£10–£15"],
  ["2 for £6", "3 for £5"],
  [1.3, 1.299],
  [
    ["£5", "£9"],
    ["£5", "£7"],
  ],
  [
    ["£5", "£9"],
    ["£7", "£5"],
  ],
  [
    ["£5", "£9"],
    ["£4", "£5", "£9"],
  ],
])("%j to %j is a fall, and back is a rise", (higher, lower) => {
  expect(movementOf(higher, lower)).toEqual({ fell: true, rose: false });
  expect(movementOf(lower, higher)).toEqual({ fell: false, rose: true });
});

test.each<[unknown, unknown]>([
  ["£1,299.00", "1.299,00 €"],
  ["1,299", "1299"],
  ["1.1k", "1,100"],
  ["£5", "Sold out"],
  [null, "£5"],
  [
    ["£5", "£9"],
    ["£9", "£5"],
  ],
  [["£5", "£9"], ["£5"]],
])("%j to %j is neither", (before, after) => {
  expect(movementOf(before, after)).toEqual({ fell: false, rose: false });
});

test("a list can go both ways", () => {
  expect(movementOf(["5", "9"], ["6", "8"])).toEqual({ fell: true, rose: true });
});
