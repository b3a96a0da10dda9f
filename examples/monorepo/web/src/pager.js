/** The pages that the arrows lead to, or null where there is none. */
export function neighbours(page, pages) {
  return {
    previous: page > 1 ? page - 1 : null,
    next: page < pages ? page + 1 : null,
  };
}
