export function getsDiscount(seats) {
  return seats >= 10;
}
