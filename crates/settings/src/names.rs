//! Comparing names as people type them.

use std::borrow::Cow;

/// The form in which names and keys are compared: lower case, with `-` and spaces as `_`.
pub(crate) fn fold_name(name: &str) -> String {
    folded(name).into_owned()
}

/// As [`fold_name`], with no copy of a name that is in that form, as those that code asks for are.
pub(crate) fn folded(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_' | b'.' | b'0'..=b'9')) {
        return Cow::Borrowed(name);
    }
    let is_gap = |c: char| c == '-' || c.is_whitespace();
    name.trim().chars().flat_map(char::to_lowercase).map(|c| if is_gap(c) { '_' } else { c }).collect()
}

/// Whether two names differ only in letter case and in `-`, `_` or space.
pub fn same_name(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

/// Whether `key` is `table` or lies in it, comparing them as [`same_name`] does.
pub fn is_under(key: &str, table: &str) -> bool {
    folded(key).strip_prefix(&*folded(table)).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether `typed` is one letter from `known`, and not the next of a series such as `wall2` or `wall_b`.
pub(crate) fn is_slip_of(typed: &str, known: &str) -> bool {
    const LENGTHS: std::ops::Range<usize> = 4..200;
    let (typed, known) = (folded(typed), folded(known));
    let stem = |name: &str| -> String {
        let words = name.split(|c: char| c == '_' || c.is_ascii_digit());
        words.filter(|word| word.len() > 1).collect::<Vec<_>>().join("_")
    };
    LENGTHS.contains(&typed.len().max(known.len()))
        && typed.len().abs_diff(known.len()) <= 2
        && strsim::osa_distance(&typed, &known) == 1
        && stem(&typed) != stem(&known)
}

/// The candidate nearest to `typed`, if one is near enough to be what was meant.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    const LONGEST_NAME: usize = 200;
    let typed = fold_name(typed);
    if typed.len() > LONGEST_NAME {
        return None;
    }
    let slips_allowed = (typed.chars().count() / 3).clamp(1, 3);
    let distance = |name: &str| {
        let slips = strsim::osa_distance(&typed, name);
        let is_part = typed.len() >= 3 && name.len() >= 3 && (name.contains(&typed) || typed.starts_with(name));
        (slips <= slips_allowed || is_part).then_some(slips)
    };
    candidates
        .into_iter()
        .filter_map(|candidate| Some((distance(&fold_name(candidate.as_ref()))?, candidate)))
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, candidate)| candidate.as_ref().to_owned())
}

/// The remedy for an unknown name: "did you mean `x`?", or else the names to choose from.
pub fn suggest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    const MOST_LISTED: usize = 30;
    suggest_up_to(MOST_LISTED, typed, candidates)
}

/// As [`suggest`], listing at most so many.
pub fn suggest_up_to<S: AsRef<str>>(most: usize, typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let candidates: Vec<S> = candidates.into_iter().collect();
    if let Some(near) = did_you_mean(typed, &candidates) {
        return format!("did you mean `{near}`?");
    }
    let listed: Vec<&str> = candidates.iter().take(most).map(AsRef::as_ref).collect();
    match candidates.len() {
        0 => "there are none to choose from".to_owned(),
        count if count > most => format!("choose from {} and {} more", listed.join(", "), count - most),
        _ => format!("choose from {}", listed.join(", ")),
    }
}

pub(crate) fn join(prefix: &str, key: &str) -> String {
    if prefix.is_empty() { key.to_owned() } else { [prefix, ".", key].concat() }
}

/// A key's table and its last part.
pub(crate) fn split_last(key: &str) -> (&str, &str) {
    key.rsplit_once('.').unwrap_or(("", key))
}

/// The text with a space for each control character but tabs and line ends, so that it cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unprintable = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if text.contains(is_unprintable) { text.replace(is_unprintable, " ").into() } else { text.into() }
}

/// Text fit to quote in a one-line message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push_str("...");
    }
    shown
}
