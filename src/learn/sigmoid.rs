//! The logistic function, with the same bits on every system.

/// The odds that have this logarithm.
///
/// It squares repeatedly, since `exp` differs in its last bits from one C library to the next.
#[inline]
pub(crate) fn odds(logit: f64) -> f64 {
    let root = 1.0 + logit.clamp(-30.0, 30.0) / f64::from(1 << 20);
    (0..20).fold(root, |x, _| x * x)
}

/// The probability that has these log-odds, to within 3 parts in ten million.
pub(crate) fn sigmoid(logit: f64) -> f64 {
    let odds = odds(logit);
    odds / (1.0 + odds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_logistic_function() {
        for logit in (-400..=400).map(|tenths| f64::from(tenths) / 10.0) {
            let error = sigmoid(logit) - 1.0 / (1.0 + (-logit).exp());
            assert!(error.abs() < 3e-7, "{logit}");
        }
        assert_eq!(sigmoid(0.0), 0.5);
    }
}
