import { InvalidArgumentError } from "commander";

function parser(isAllowed: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (text.trim() === "" || !isAllowed(Number(text)))
      throw new InvalidArgumentError(`Expected ${expected}.`);
    return Number(text);
  };
}

export const wholeNumber = parser(
  (value) => Number.isSafeInteger(value) && value >= 1,
  "a whole number from 1 up",
);
export const positiveNumber = parser((value) => value > 0 && value <= 1e6, "a number above 0");
export const share = parser(
  (value) => value >= 0 && value < 1,
  "a share from 0 to under 1, such as 0.05 for 5 points",
);
