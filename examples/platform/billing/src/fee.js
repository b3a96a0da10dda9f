export function lateFee(cents, daysLate) {
  if (daysLate < 7) {
    return 0;
  }
  return cents / 50;
}
