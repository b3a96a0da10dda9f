const FREE_MINUTES = 15;
const HOURLY_CENTS = 250;
const DAILY_CENTS = 1800;

/** The fee in cents. Each hour that has begun is paid for, up to a day's price. */
export function fee(minutes) {
  if (minutes <= FREE_MINUTES) return 0;
  return Math.min(Math.ceil(minutes / 60) * HOURLY_CENTS, DAILY_CENTS);
}

export function receipt(plate, minutes) {
  return `${plate.toUpperCase()}: ${(fee(minutes) / 100).toFixed(2)}`;
}
