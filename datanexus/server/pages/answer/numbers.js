// Numbers as people read them. `spell` agrees with the server's own spelling in an answer's text.

const SIGNS = { USD: "$", EUR: "€", GBP: "£", JPY: "¥", KRW: "₩" };
const KOREAN_PLACES = [[1e12, "조"], [1e8, "억"], [1e4, "만"], [1, ""]];
const formats = new Map();

/** With `steady`, trailing zeros stay, so that the digits of a column line up. */
export function spell(value, unit, language, steady = false) {
  if (value === null) return "—";
  const [sign, size] = [value < 0 ? "-" : "", Math.abs(value)];
  if (unit === "%") return `${sign}${digits(size * 100, 1, steady)}%`;
  if (unit === "KRW" && language === "ko") return sign + won(size);
  if (Object.hasOwn(SIGNS, unit)) {
    const whole = unit === "KRW" || unit === "JPY" || (Number.isInteger(size) && !steady);
    return sign + SIGNS[unit] + digits(size, whole ? 0 : 2, true);
  }
  return sign + digits(size, 2, steady) + (unit ? ` ${unit}` : "");
}

/** Rounded to fit on a chart: 1억 2,346만 원, or $1.235M. */
export function brief(value, unit, language) {
  if (value === null || unit === "%" || Math.abs(value) < 1e6) return spell(value, unit, language);
  if (unit !== "KRW" || language !== "ko") return tick(value, unit, language);
  const step = Math.abs(value) < 1e12 ? 1e4 : 1e8;
  return spell(Math.round(value / step) * step, unit, language);
}

/** For an axis: 1.5억, or $1.5M. */
export function tick(value, unit, language) {
  const sign = language === "ko" && unit === "KRW" ? "" : Object.hasOwn(SIGNS, unit) ? SIGNS[unit] : "";
  const options = { notation: "compact", maximumSignificantDigits: 4, useGrouping: true, style: unit === "%" ? "percent" : "decimal" };
  return (value < 0 ? "-" : "") + sign + format(language, options).format(Math.abs(value));
}

/**
 * What is too small for that many places keeps two digits, so that it does not pass for zero.
 * It rounds as Python does: by the exact binary value, and a true half to the even digit.
 */
export function digits(value, places, steady = false) {
  const tiny = value !== 0 && Math.abs(value) < 10 ** -places;
  const kept = tiny ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: steady ? places : 0, maximumFractionDigits: places };
  return format("en", { ...kept, roundingMode: "halfEven" }).format(value.toExponential(80));
}

function won(size) {
  const plain = digits(size, 0);
  let amount = Number(plain.replaceAll(",", ""));
  if (amount < 100_000) return `${plain}원`;
  const parts = KOREAN_PLACES.flatMap(([size, name]) => {
    const count = Math.floor(amount / size);
    amount %= size;
    return count ? [digits(count, 0) + name] : [];
  });
  return parts.join(" ") + (/\d$/.test(parts.at(-1)) ? "원" : " 원");
}

/** Making a format costs far more than using one. */
function format(language, options) {
  const key = language + JSON.stringify(options);
  return formats.get(key) ?? formats.set(key, new Intl.NumberFormat(language, options)).get(key);
}
