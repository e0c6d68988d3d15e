//! Figures as a designer reads them.

use crate::stats::Estimate;

/// `0.456` as `45.6%`. A share that is neither none nor all is never shown as either.
pub fn percent(share: f64) -> String {
    match share {
        _ if share > 0.0 && share < 0.0005 => "<0.1%".to_owned(),
        _ if (0.9995..1.0).contains(&share) => ">99.9%".to_owned(),
        _ => format!("{:.1}%", share * 100.0),
    }
}

/// A difference between shares in percentage points, with its sign: `+4.2`.
pub fn points(difference: f64) -> String {
    let rounded = (difference * 1000.0).round() / 10.0;
    if rounded == 0.0 { "0.0".to_owned() } else { format!("{rounded:+.1}") }
}

/// `12345` as `12,345`.
pub fn thousands(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

pub(crate) fn percent_within(share: Estimate) -> String {
    format!("{} ({} to {})", percent(share.value), percent(share.low), percent(share.high))
}

pub(crate) fn points_within(difference: Estimate) -> String {
    format!("{} points ({} to {})", points(difference.value), points(difference.low), points(difference.high))
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// As [`listed`], with only the first `most` by name.
pub fn listed_up_to(most: usize, items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > most + 1 {
        let more = items.drain(most..).count();
        items.push(format!("{more} more"));
    }
    listed(items)
}

/// `1 game`, `2 games`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count as u64), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_makes_a_rare_thing_impossible_or_a_common_one_certain() {
        assert_eq!([0.0, 0.0001, 0.456, 0.9999, 1.0].map(percent), ["0.0%", "<0.1%", "45.6%", ">99.9%", "100.0%"]);
        assert_eq!([-0.0001, 0.042, -0.1].map(points), ["0.0", "+4.2", "-10.0"]);
        assert_eq!(thousands(1_002_030), "1,002,030");
    }
}
