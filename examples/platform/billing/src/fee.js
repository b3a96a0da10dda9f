export function isLate(days) {
  return days >= 7;
}
