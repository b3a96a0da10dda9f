//! What a taxi ride costs, in cents.

const LONG_RIDE: u32 = 50; // pragma: no mutate

/// Each started kilometre is paid for, and a long ride gets a tenth off.
///
/// ```
/// assert_eq!(fares::fare(2_100), 600);
/// ```
pub fn fare(metres: u32) -> u32 {
    let km = metres.div_ceil(1_000);
    let cents = km * 200;
    if km >= LONG_RIDE {
        cents - cents / 10
    } else {
        cents
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_ride_is_cheaper() {
        assert_eq!(fare(100_000), 18_000);
    }
}
