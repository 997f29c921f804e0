// A stored value as a person reads it: a code's label, a period's name, a number with its unit.
import { spell } from "./numbers.js";

export const DAY = /^\d{4}-\d\d-\d\d$/;
const PERIODS = {
  year: { year: "numeric" },
  month: { year: "numeric", month: "short" },
  week: { dateStyle: "medium" },
  day: { dateStyle: "medium" },
};
const formats = {};

export function cellText(value, column, language, steady = false) {
  if (value === null) return "—";
  if (column.labels && Object.hasOwn(column.labels, value)) return column.labels[value];
  if (column.kind === "time" && DAY.test(value)) return period(value, column.grain, language);
  if (typeof value !== "number") return String(value);
  // A whole number that measures nothing is a year or a key, and takes no separators.
  const amount = column.kind === "measure" || column.unit || steady || !Number.isInteger(value);
  return amount ? spell(value, column.unit, language, steady) : String(value);
}

export function isNumeric(rows, at, column) {
  return !column.labels && rows.some((row) => row[at] !== null) && rows.every((row) => row[at] === null || typeof row[at] === "number");
}

function period(day, grain, language) {
  const [year, month] = day.split("-").map(Number);
  const [quarter, half] = [Math.ceil(month / 3), Math.ceil(month / 6)];
  if (grain === "quarter" && month % 3 === 1) return language === "ko" ? `${year}년 ${quarter}분기` : `Q${quarter} ${year}`;
  if (grain === "half" && month % 6 === 1) return language === "ko" ? `${year}년 ${half === 1 ? "상" : "하"}반기` : `H${half} ${year}`;
  // A fiscal year that starts in another month is named by its first day.
  const known = Object.hasOwn(PERIODS, grain) && (grain !== "year" || month === 1) ? grain : "day";
  const date = new Date(day);
  if (Number.isNaN(date.getTime())) return day;
  return (formats[language + known] ??= new Intl.DateTimeFormat(language, { ...PERIODS[known], timeZone: "UTC" })).format(date);
}
