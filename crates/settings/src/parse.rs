//! Values as people type them. All leniency about values lives here.

use crate::names::{did_you_mean, excerpt};
use crate::{DiceExpr, Fault, Item, Knob, Type, Unit, Value, fold_name, same_name};

/// No knob needs more, and products of such numbers stay finite in an `f32`.
const LARGEST_NUMBER: f64 = 1e12;

pub const CENTIMETRES_TO_THE_INCH: f64 = 2.54;

/// The marks and words that may follow a number. A longer one stands before any that it ends with.
const UNIT_MARKS: &[(Unit, &[&str])] = &[
    (Unit::Inches, &["\"", "\u{201d}", "\u{201c}", "\u{2033}", "''", "inches", "inch", "in"]),
    (Unit::Roll, &["+"]),
    (Unit::Share, &["%", "percent"]),
    (Unit::Models, &["models", "model"]),
    (Unit::Turns, &["turns", "turn"]),
    (Unit::Gold, &["gold", "gc"]),
    (Unit::Points, &["points", "pts", "vp"]),
    (Unit::Degrees, &["\u{b0}", "degrees", "deg"]),
    (Unit::Experience, &["xp"]),
    (Unit::Times, &["x", "\u{d7}"]),
];

/// Reads `item` as a value of `key`, and checks its range.
pub(crate) fn value(key: &str, item: &Item, ty: &Type, knob: &Knob) -> Result<Value, Fault> {
    typed(item, ty, knob).map_err(|fault| Fault { cause: format!("`{}`: {}", excerpt(key), fault.cause), ..fault })
}

fn typed(item: &Item, ty: &Type, knob: &Knob) -> Result<Value, Fault> {
    let wrong = |what: &str| Fault::unplaced(format!("{what} does not fit here"), give(ty, knob));
    match (ty, item) {
        (_, Item::Table(_) | Item::List(_)) if knob.is_document => Ok(Value::Text(item.inline())),
        (_, Item::Table(_)) => Err(wrong("a table")),
        (Type::Optional(_), Item::Text(text)) if same_name(text, "none") => Ok(Value::None),
        (Type::Optional(inner), _) => typed(item, inner, knob).map_err(|mut fault| {
            if fault.remedy == give(inner, knob) {
                fault.remedy = give(ty, knob);
            }
            fault
        }),
        (Type::List(inner), Item::List(nodes)) => {
            let each = nodes.iter().map(|node| typed(&node.item, inner, knob).map_err(|f| f.or_at(&node.place)));
            each.collect::<Result<_, _>>().map(Value::List)
        }
        (Type::List(inner), Item::Text(text)) => list(text.trim(), inner, knob),
        (Type::List(inner), _) => Ok(Value::List(vec![typed(item, inner, knob)?])),
        (_, Item::List(_)) => Err(wrong("a list")),
        (Type::Text, Item::Text(text)) => Ok(Value::Text(text.clone())),
        (Type::Text, Item::Bool(_) | Item::Number(_)) => {
            Err(Fault::unplaced("text is needed here", "put the value in quotes"))
        }
        (_, Item::Bool(on)) => scalar(&on.to_string(), ty, knob),
        (_, Item::Number(text) | Item::Text(text)) => scalar(text.trim(), ty, knob),
    }
}

fn list(text: &str, ty: &Type, knob: &Knob) -> Result<Value, Fault> {
    let inside = match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(inside) => inside,
        None if same_name(text, "none") => "",
        None if text.is_empty() || text.contains([',', '[', ']']) && !matches!(ty, Type::Choice(_)) => {
            let cause = format!("`{}` is not a list", excerpt(text));
            return Err(Fault::unplaced(cause, "put the items in brackets, with commas between them; [] is empty"));
        }
        None => text,
    };
    let mut items = split_values(inside, ty);
    items.pop_if(|last| last.is_empty());
    let each = items.into_iter().map(|item| typed(&Item::Text(unquote(item).to_owned()), ty, knob));
    each.collect::<Result<_, _>>().map(Value::List)
}

fn scalar(text: &str, ty: &Type, knob: &Knob) -> Result<Value, Fault> {
    let refuse = |why: &str| Fault::unplaced(format!("`{}` {why}", excerpt(text)), give(ty, knob));
    if text.is_empty() {
        return Err(Fault::unplaced("the value is missing", give(ty, knob)));
    }
    let value = match ty {
        Type::Bool => Value::Bool(truth(text).ok_or_else(|| refuse("is neither true nor false"))?),
        Type::Choice(choices) => {
            let names = || choices.iter().map(|&(name, _)| name);
            let same_truth = |name: &&str| truth(text).is_some() && truth(name) == truth(text);
            let Some(name) = names().find(|name| same_name(name, text)).or_else(|| names().find(same_truth)) else {
                let fault = refuse("is not one of the choices");
                let near = did_you_mean(text, names()).map(|near| format!("did you mean `{near}`?"));
                return Err(Fault { remedy: near.unwrap_or(fault.remedy), ..fault });
            };
            Value::Text(name.to_owned())
        }
        Type::Dice => Value::Dice(without_unit(text, knob.unit).map_err(|why| refuse(&why))?.0.parse::<DiceExpr>()?),
        _ if knob.unit == Unit::Inches && centimetres(text).is_some() => {
            let digits = centimetres(text).unwrap_or_default();
            let inches = (number(&digits, false).map_err(refuse)? / CENTIMETRES_TO_THE_INCH * 100.0).round() / 100.0;
            match ty {
                Type::Number => Value::Number(inches),
                _ if (inches - inches.round()).abs() < 0.05 => Value::Integer(inches.round() as i64),
                _ => return Err(refuse(&format!("is {inches} inches, and this takes whole inches"))),
            }
        }
        _ => {
            let (digits, marked) = without_unit(text, knob.unit).map_err(|why| refuse(&why))?;
            let number = number(&digits, marked && knob.unit == Unit::Share).map_err(refuse)?;
            match (ty, digits.parse()) {
                (Type::Number, _) => Value::Number(number),
                (_, Ok(whole)) if knob.unit != Unit::Share => Value::Integer(whole),
                _ if number.fract() != 0.0 => return Err(refuse("is not a whole number")),
                _ if number.abs() > LARGEST_NUMBER => return Err(refuse("is out of range")),
                _ => Value::Integer(number as i64),
            }
        }
    };
    if in_range(&value, ty, knob) {
        return Ok(value);
    }
    let mut fault = refuse("is out of range");
    if let (Unit::Share, Ok(percent)) = (knob.unit, text.parse::<f64>())
        && in_range(&Value::Number(percent / 100.0), ty, knob)
    {
        fault.remedy = format!("did you mean `{text}%`?");
    }
    Err(fault)
}

pub(crate) fn in_range(value: &Value, ty: &Type, knob: &Knob) -> bool {
    let fits_type = match (value, ty.required()) {
        (Value::Integer(whole), Type::Integer { min, max }) => (min..=max).contains(&whole),
        (Value::Number(number), _) => number.abs() <= LARGEST_NUMBER,
        (Value::List(items), Type::List(inner)) => items.iter().all(|item| in_range(item, inner, knob)),
        _ => true,
    };
    fits_type && value.as_number().zip(knob.range).is_none_or(|(number, (min, max))| (min..=max).contains(&number))
}

fn truth(text: &str) -> Option<bool> {
    match fold_name(text).as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// `0.5` or `50%`.
pub fn number_or_percent(text: &str) -> Option<f64> {
    let number = text.strip_suffix('%').map_or(text.parse(), |percent| format!("{}e-2", percent.trim()).parse());
    number.ok().filter(|number: &f64| number.is_finite())
}

/// In lower case, with a hyphen for a minus sign or a dash.
fn plain(text: &str) -> String {
    text.to_lowercase().replace(['\u{2212}', '\u{2013}'], "-")
}

/// The number in a distance that is written in centimetres.
pub fn centimetres(text: &str) -> Option<String> {
    let text = plain(text);
    Some(["centimetres", "centimeters", "cm"].iter().find_map(|mark| text.strip_suffix(mark))?.trim_end().to_owned())
}

/// The text less its unit, and whether it had one.
fn without_unit(text: &str, unit: Unit) -> Result<(String, bool), String> {
    let text = plain(text);
    if let (Unit::Times, Some(factor)) = (unit, text.strip_prefix(['x', '\u{d7}'])) {
        return Ok((factor.trim().to_owned(), true));
    }
    for &(written, marks) in UNIT_MARKS {
        let Some(digits) = marks.iter().find_map(|mark| text.strip_suffix(mark)).map(str::trim_end) else { continue };
        if !digits.ends_with(|c: char| c.is_ascii_digit()) {
            continue;
        }
        return match unit {
            _ if unit == written => Ok((digits.to_owned(), true)),
            Unit::None => Err(format!("is written as {}, but this has no unit", noun(written))),
            _ => Err(format!("is written as {}, but this is {}", noun(written), noun(unit))),
        };
    }
    Ok((text, false))
}

fn noun(unit: Unit) -> String {
    match unit {
        Unit::Roll | Unit::Share | Unit::Count => format!("a {unit}"),
        Unit::Times => "a multiplier".to_owned(),
        _ => unit.to_string(),
    }
}

fn number(digits: &str, percent: bool) -> Result<f64, &'static str> {
    if let Some((whole, decimals)) = digits.split_once(',')
        && decimals.len() == 3
        && (1..1000).contains(&whole.parse::<i64>().map_or(0, i64::unsigned_abs))
    {
        return Err("is ambiguous: its comma could mark thousands or decimals");
    }
    // An exponent moves the point exactly, where dividing by 100 would not.
    let plain = format!("{}{}", digits.replace(',', "."), if percent { "e-2" } else { "" });
    match plain.parse::<f64>() {
        // Adding zero turns -0 into 0.
        Ok(number) if number.is_finite() => Ok(number + 0.0),
        Ok(_) => Err("is not a finite number"),
        Err(_) => Err("is not a number"),
    }
}

fn give(ty: &Type, knob: &Knob) -> String {
    format!("give {}", describe(ty, knob))
}

pub(crate) fn describe(ty: &Type, knob: &Knob) -> String {
    let span = |range: Option<(f64, f64)>| range.map_or(String::new(), |(min, max)| format!(" from {min} to {max}"));
    match ty {
        Type::Bool => "true or false".to_owned(),
        Type::Integer { min, max } => match knob.range {
            Some((low, high)) => {
                format!("a whole number from {} to {}", (low as i64).max(*min), (high as i64).min(*max))
            }
            None => format!("a whole number from {min} to {max}"),
        },
        Type::Number => format!("a number{}", span(knob.range)),
        Type::Text => {
            knob.shelf.map_or("text".to_owned(), |shelf| format!("a name from the bundled {shelf} or a path"))
        }
        Type::Dice if knob.range.is_some() => format!("dice such as 2D6 or D3+1, with a mean{}", span(knob.range)),
        Type::Dice => "dice such as 2D6 or D3+1".to_owned(),
        Type::Choice(choices) => {
            format!("one of {}", choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", "))
        }
        Type::Optional(inner) => format!("{}, or none", describe(inner, knob)),
        Type::List(inner) => format!("a list in brackets, each item {}", describe(inner, knob)),
    }
}

const DOUBLE_QUOTES: &[char] = &['"', '\u{201c}', '\u{201d}', '\u{201e}'];
const SINGLE_QUOTES: &[char] = &['\'', '\u{2018}', '\u{2019}'];

/// The marks that can close a quotation that `opening` opens.
pub(crate) fn closing_quotes(opening: char) -> Option<&'static [char]> {
    [DOUBLE_QUOTES, SINGLE_QUOTES].into_iter().find(|quotes| quotes.contains(&opening))
}

/// The text without the straight or curly quotes around it.
pub(crate) fn unquote(text: &str) -> &str {
    let text = text.trim();
    let inside = |quotes: &[char]| text.strip_prefix(quotes)?.strip_suffix(quotes);
    inside(DOUBLE_QUOTES).or_else(|| inside(SINGLE_QUOTES)).unwrap_or(text)
}

/// Splits `A,B,[C,D]` at the commas outside brackets and quotes, and trims the parts.
pub fn split_list(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let (mut quoted, mut previous): (Option<&[char]>, char) = (None, ',');
    for (at, c) in text.char_indices() {
        match (quoted, c) {
            (Some(closing), _) => quoted = Some(closing).filter(|closing| !closing.contains(&c)),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            (None, ',') if depth == 0 => {
                parts.push(text[start..at].trim());
                start = at + 1;
            }
            // A quote opens only at the start of a value: the one in 8" is a unit.
            (None, _) if matches!(previous, ',' | '[' | '=') => quoted = closing_quotes(c),
            _ => {}
        }
        if !c.is_whitespace() {
            previous = c;
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// As [`split_list`], or at semicolons if there are any, which leaves commas to mark decimals. Text may hold either.
pub fn split_values<'a>(text: &'a str, ty: &Type) -> Vec<&'a str> {
    match text.contains(';') && !matches!(ty.required(), Type::Text | Type::List(_)) {
        true => text.split(';').map(str::trim).collect(),
        false => split_list(text),
    }
}

/// Splits one `KEY=VALUE`. The fault has no place.
pub fn split_assignment(text: &str) -> Result<(String, String), Fault> {
    match text.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => Ok((key.trim().to_owned(), value.trim().to_owned())),
        _ => Err(Fault::unplaced(format!("`{}` is not a key and a value", excerpt(text)), "write KEY=VALUE")),
    }
}

/// Splits `KEY=VALUE[,KEY=VALUE]`. A part with no `=` belongs to the value before it, as in `share=0,5`.
pub fn split_assignments(text: &str) -> Result<Vec<(String, String)>, Fault> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for part in split_list(text) {
        match pairs.last_mut() {
            Some(_) if part.is_empty() => {}
            Some((_, value)) if !part.contains('=') => value.extend([",", part]),
            _ => pairs.push(split_assignment(part)?),
        }
    }
    Ok(pairs)
}
