export function discounted(cents, seats) {
  return seats >= 10 ? cents - 500 : cents;
}
