//! The small phrases that rosters of every format are made of: counts, lists, brackets and prices.

/// No name is longer, and matching a longer one is slow.
const LONGEST_NAME: usize = 100;

/// A name on one line, with single spaces.
pub(crate) fn tidy(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control() || letter == '\u{200b}');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).take(LONGEST_NAME).collect();
    words.join(" ").trim_matches(['“', '”', '„', ' ']).chars().take(LONGEST_NAME).collect()
}

/// A heading or key without its case, spacing, punctuation and anything in brackets.
pub(crate) fn key(text: &str) -> String {
    let letters = text.chars().take_while(|&letter| !['(', '['].contains(&letter)).take(LONGEST_NAME);
    letters.filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Its words and numbers in lower case, with single spaces between them and nothing else. `camelCase` is two words.
pub(crate) fn words(text: &str) -> String {
    let (mut words, mut last) = (String::new(), ' ');
    for letter in text.chars().take(4 * LONGEST_NAME) {
        let is_break = !last.is_alphanumeric()
            || last.is_numeric() != letter.is_numeric()
            || last.is_lowercase() && letter.is_uppercase();
        if letter.is_alphanumeric() {
            words.extend((is_break && !words.is_empty()).then_some(' ').into_iter().chain(letter.to_lowercase()));
        }
        last = letter;
    }
    words
}

/// Splits at the separators that stand outside brackets.
pub(crate) fn split<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut depth = 0_usize;
    let is_break = |letter: char| {
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && separators.contains(&letter)
    };
    let blank =
        |part: &str| ["", "-", "–", "—", "~", "none", "null", "n/a"].iter().any(|it| it.eq_ignore_ascii_case(part));
    text.split(is_break).map(str::trim).filter(|part| !blank(part)).take(1000).collect()
}

/// The text outside brackets, and that within each pair.
pub(crate) fn brackets(text: &str) -> (String, Vec<String>) {
    let (mut outside, mut inside, mut depth) = (String::new(), Vec::<String>::new(), 0_usize);
    for letter in text.chars() {
        match (letter, depth, inside.last_mut()) {
            ('(' | '[', 0, _) => inside.push(String::new()),
            (')' | ']', 1, _) => outside.push(' '),
            (_, 1.., Some(within)) => within.push(letter),
            _ => outside.push(letter),
        }
        depth = (depth + usize::from("([".contains(letter))).saturating_sub(")]".contains(letter).into());
    }
    (tidy(&outside), inside)
}

/// A whole number, which a spreadsheet may have given decimals.
pub(crate) fn whole(text: &str) -> Option<usize> {
    let text = text.trim().trim_start_matches(['\'', '+']).trim_end_matches(['"', '\'', '”', '″']);
    let (digits, decimals) = text.split_once(['.', ',']).unwrap_or((text, ""));
    digits.parse().ok().filter(|_| decimals.len() < 3 && decimals.bytes().all(|digit| digit == b'0'))
}

/// The count and the name in "2x Dagger", "3 Novices", "Two Ghouls" and "Dagger x2".
pub(crate) fn counted(text: &str) -> (Option<usize>, &str) {
    const NUMBERS: [&str; 12] =
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
    let text = text.trim();
    if let Some((first, name)) =
        text.split_once(' ').filter(|(_, name)| !key(name).starts_with("hand") || key(name).starts_with("handgun"))
        && let Some(at) = NUMBERS.iter().position(|number| number.eq_ignore_ascii_case(first))
    {
        return (Some(at + 1), name.trim());
    }
    if !text.contains(|letter: char| letter.is_ascii_digit())
        || pattern!(r"(?i)^2[ -]?h(?:anded|ander|and|w)?\b").is_match(text)
    {
        return (None, text);
    }
    let leading = pattern!(r"^(?:(\d+) ?[xX×*] +|(\d+)[x×*]|[xX×](\d+) +|(\d+) +)([^\d\s].*)$").captures(text);
    let trailing = || pattern!(r"^(.*[^\d\s]) *(?: [xX]|[×*]) ?(\d+)$|^(.*[^\d\s]) +(\d+)[xX×]$").captures(text);
    let Some(parts) = leading.or_else(trailing) else { return (None, text) };
    let (numbers, names): (Vec<&str>, Vec<&str>) = parts
        .iter()
        .skip(1)
        .flatten()
        .map(|part| part.as_str())
        .partition(|part| part.bytes().all(|it| it.is_ascii_digit()));
    (Some(numbers[0].parse().unwrap_or(usize::MAX)), names[0].trim())
}

/// The number in "x3" and "3x".
pub(crate) fn times(text: &str) -> Option<usize> {
    let digits = text.trim().trim_matches(['x', 'X', '×']);
    whole(digits).filter(|_| digits.len() < text.trim().len())
}

/// The number in "20XP", "20 exp each" and "XP: 20".
pub(crate) fn experience(text: &str) -> Option<u16> {
    let text = words(text);
    let parts =
        pattern!(r"^(?:(\d+) (?:xp|exp|experience)|(?:xp|exp|experience) (\d+))(?: points| each)?$").captures(&text)?;
    parts.get(1).or(parts.get(2))?.as_str().parse().ok()
}

/// The number in "3 models" and "group of 3".
pub(crate) fn models(text: &str) -> Option<usize> {
    let text = words(text);
    let parts =
        pattern!(r"^(?:(?:group|unit|pack) of (\d+)|(\d+) (?:models?|men|strong|figures|members|in (?:the )?group))$")
            .captures(&text)?;
    parts.get(1).or(parts.get(2))?.as_str().parse().ok()
}

/// Whether it is only prices and ratings: "62 GC", "10x 24 gc", "25 Rating", "3x25".
pub(crate) fn is_price(text: &str) -> bool {
    const UNITS: [&str; 23] = [
        "gc", "gcs", "g", "gp", "gold", "crown", "crowns", "pts", "pt", "points", "rating", "warband", "wr", "each",
        "ea", "cost", "total", "subtotal", "upkeep", "hire", "fee", "per", "model",
    ];
    let all = words(text);
    let (numbers, units): (Vec<&str>, Vec<&str>) =
        all.split(' ').filter(|word| *word != "x").partition(|word| whole(word).is_some());
    let is_sum = numbers.len() > 1 && text.contains(['x', '×', '*', '+']) || text.trim_start().starts_with('@');
    !numbers.is_empty()
        && units.iter().all(|unit| UNITS.contains(unit))
        && (is_sum || units.iter().any(|it| *it != "model"))
}

/// "Sword 10 gc" without its price.
pub(crate) fn unpriced(text: &str) -> &str {
    let starts = text
        .match_indices(' ')
        .map(|(at, _)| at)
        .filter(|&at| text[at + 1..].starts_with(|it: char| it.is_ascii_digit() || it == '@'));
    text[..starts.into_iter().find(|&at| is_price(&text[at..])).unwrap_or(text.len())]
        .trim_end_matches([' ', '@'])
        .trim_end_matches(" for")
        .trim_end_matches(" at")
}

/// Whether it could be what someone is called: a few words with capitals.
pub(crate) fn is_like_a_name(text: &str) -> bool {
    const PARTICLES: [&str; 11] = ["the", "of", "von", "van", "de", "der", "da", "la", "le", "and", "&"];
    let is_proper = |word: &str| {
        PARTICLES.contains(&word) || !word.chars().find(|it| it.is_alphabetic()).is_some_and(char::is_lowercase)
    };
    text.contains(char::is_alphabetic) && text.split(' ').count() <= 6 && text.split(' ').all(is_proper)
}

/// Whether it is a sentence rather than a name.
pub(crate) fn is_prose(text: &str) -> bool {
    let length = brackets(text).0.split(' ').count();
    length > 6 || length > 3 && text.trim_end_matches(['"', '”']).ends_with(['.', '!', '?'])
}

/// A part of a line, between separators.
#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    /// With its brackets.
    pub text: String,
    /// `,` within a list, `:` after a label, and `|` for a dash or any other break.
    pub closer: char,
}

pub(crate) fn phrases(text: &str) -> Vec<Phrase> {
    let text = pattern!(r"(?i)\+ (\d ?(?:M|WS|BS|S|T|W|I|A|Ld))\b").replace_all(text, "+$1");
    // Of "WS 4 -> 5", the later value holds.
    let text = pattern!(
        r"(?i)\b(M|WS|BS|S|T|W|I|A|Ld|move\w*|strength|toughness|wounds|initiative|",
        r"attacks|leadership) ?(?:\d+ ?(?:->|→|=>)|now) ?(\d+)\b"
    )
    .replace_all(&text, "$1$2");
    let text = pattern!(r"\s+[-–]+(?:\s+|$)|[—→=\t]|->|\.{3,}|…| {3,}|//|\s[·•]\s").replace_all(&text, "|");
    let text = pattern!(r"([^\s.]{4}|\d [A-Za-z]{1,2}|\d|\))\.(?:\s|$)|\s\+\s").replace_all(&text, "$1,");
    let text = pattern!(r"(\b[a-z]{3})\.(\s[A-Z+]|$)|(!)( \d)").replace_all(&text, "$1$3,$2$4");
    let text = pattern!(r"(\)|[x×]\d+|\beach) (\d+)$").replace(&text, "$1|$2");
    let phrase = |part: &str| {
        let end = part.as_ptr() as usize - text.as_ptr() as usize + part.len();
        let closer = text[end..].trim_start().chars().next().map_or('|', |it| if it == ';' { ',' } else { it });
        Phrase { text: part.to_owned(), closer }
    };
    let parts = split(&text, &[',', ';', ':', '|']).into_iter();
    parts.filter(|part| part.contains(|it: char| it.is_alphanumeric() || "†✝".contains(it))).map(phrase).collect()
}

/// Each remark in a phrase's brackets.
pub(crate) fn asides(text: &str) -> Vec<String> {
    let within = brackets(text).1;
    let parts = |within: &String| match experience(within) {
        Some(_) => vec![within.clone()],
        None => phrases(within).into_iter().map(|phrase| phrase.text).collect(),
    };
    within.iter().flat_map(parts).collect()
}
