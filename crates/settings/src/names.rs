//! Comparing names as people type them.

/// The form in which names and keys are compared: lower case, with `-` and spaces as `_`.
pub fn fold_name(name: &str) -> String {
    let is_gap = |c: char| c == '-' || c.is_whitespace();
    name.trim().chars().flat_map(char::to_lowercase).map(|c| if is_gap(c) { '_' } else { c }).collect()
}

/// Whether two names differ only in letter case and in `-`, `_` or space.
pub fn same_name(a: &str, b: &str) -> bool {
    fold_name(a) == fold_name(b)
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
    let candidates: Vec<S> = candidates.into_iter().collect();
    if let Some(near) = did_you_mean(typed, &candidates) {
        return format!("did you mean `{near}`?");
    }
    let listed: Vec<&str> = candidates.iter().take(MOST_LISTED).map(AsRef::as_ref).collect();
    match candidates.len() {
        0 => "there are none to choose from".to_owned(),
        count if count > MOST_LISTED => format!("choose from {} and {} more", listed.join(", "), count - MOST_LISTED),
        _ => format!("choose from {}", listed.join(", ")),
    }
}

pub(crate) fn join(prefix: &str, key: &str) -> String {
    if prefix.is_empty() { key.to_owned() } else { format!("{prefix}.{key}") }
}

/// A key's table and its last part.
pub(crate) fn split_last(key: &str) -> (&str, &str) {
    key.rsplit_once('.').unwrap_or(("", key))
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
