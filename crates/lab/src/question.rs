//! A condition on one game, over the columns of `games.csv`: `beacon_turn<=2 and ending=rout`.

use watchsim_settings::{Fault, same_name, suggest, suggest_up_to};

use crate::error::refusal;
use crate::record::{Record, winner_name};
use crate::tally::WINNERS;
use crate::{ResultSchema, Scale};

const FORMS: &str = "write MEASURE, MEASURE<=N, MEASURE=N..M, MEASURE=NAME or MEASURE=never, joined by `and`";
const FIRST_COLUMNS: [&str; 4] = ["turns", "layout", "winner", "ending"];

#[derive(Clone, Debug)]
pub struct Question {
    pub(crate) text: String,
    clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
struct Clause {
    /// Among the [`FIRST_COLUMNS`] and then the measures.
    column: usize,
    /// The values that it asks for, both ends included, or `None` for the games that have no value.
    range: Option<(f64, f64)>,
    is_negated: bool,
}

impl Question {
    /// The fault is [inapplicable](Fault::only_here) if it names what this scenario lacks and another might have.
    pub(crate) fn parse(text: &str, result_schema: &ResultSchema) -> Result<Self, Fault> {
        let (flag, lower) = (format!("--ask {text}"), text.to_lowercase());
        let words: Vec<&str> = lower.split_whitespace().collect();
        if words.contains(&"or") {
            return Err(refusal(&flag, "conditions cannot be joined by `or`", "give each its own --ask"));
        }
        let clauses = words.split(|&word| word == "and").map(|it| Clause::parse(&joined(it), &flag, result_schema));
        Ok(Self { text: text.trim().to_owned(), clauses: clauses.collect::<Result<_, _>>()? })
    }

    pub(crate) fn holds(&self, record: &Record) -> bool {
        self.clauses.iter().all(|clause| clause.holds(record))
    }
}

/// A space within a name stands for `_`, and any other for nothing.
fn joined(words: &[&str]) -> String {
    words.iter().fold(String::new(), |text, word| {
        let is_within = text.ends_with(char::is_alphanumeric) && word.starts_with(char::is_alphanumeric);
        text + if is_within { "_" } else { "" } + word
    })
}

impl Clause {
    fn parse(text: &str, flag: &str, result_schema: &ResultSchema) -> Result<Self, Fault> {
        let malformed = || refusal(flag, "this is not a condition", FORMS);
        let (name, test) = text.split_at(text.find(['<', '>', '=', '!']).unwrap_or(text.len()));
        let known = || FIRST_COLUMNS.into_iter().chain(result_schema.measures.iter().map(|it| &*it.name));
        let Some((column, measure)) = known().enumerate().find(|(_, known)| same_name(known, name)) else {
            // Nothing else lists a scenario's measures.
            let remedy = suggest_up_to(usize::MAX, name, known());
            let unknown = refusal(flag, format!("there is no measure `{name}`"), remedy);
            return Err(if name.is_empty() { malformed() } else { unknown.only_here() });
        };
        let is_negated = test.starts_with("!=");
        let test = if is_negated || test.starts_with("==") { &test[1..] } else { test };
        let range = match (scale_of(measure, result_schema), test) {
            (Some(Scale::Amount), "") => Some((1.0, f64::INFINITY)),
            (_, "") => Some((f64::NEG_INFINITY, f64::INFINITY)),
            (_, "=never") => None,
            (Some(Scale::Category(names)), _) => {
                let wanted = test.strip_prefix('=').ok_or_else(malformed)?;
                let wanted = if measure == "winner" && wanted == "draw" { winner_name(None) } else { wanted };
                let unknown = || refusal(flag, format!("`{measure}` is never `{wanted}`"), suggest(wanted, &names));
                let place = names.iter().position(|name| same_name(name, wanted));
                let place = place.ok_or_else(|| unknown().only_here())? as f64;
                Some((place, place))
            }
            _ => Some(bounds(test).filter(|_| !test.contains('%')).ok_or_else(malformed)?),
        };
        Ok(Self { column, range, is_negated })
    }

    fn holds(&self, record: &Record) -> bool {
        let winner = WINNERS.iter().position(|&winner| winner == record.winner).unwrap_or_default();
        let first = [record.turns as i32, record.layout as i32 + 1, winner as i32, record.ending as i32];
        let value = first.get(self.column).map_or_else(|| record.measures[self.column - first.len()], |&it| Some(it));
        let is_met = match self.range {
            Some((low, high)) => value.is_some_and(|value| (low..=high).contains(&f64::from(value))),
            None => value.is_none(),
        };
        is_met != self.is_negated
    }
}

pub(crate) fn scale_of(measure: &str, result_schema: &ResultSchema) -> Option<Scale> {
    match measure {
        "turns" => Some(Scale::Turn),
        "winner" => Some(Scale::Category(WINNERS.map(|winner| winner_name(winner).to_owned()).to_vec())),
        "ending" => Some(Scale::Category(result_schema.endings.iter().map(|ending| ending.name.clone()).collect())),
        _ => result_schema.measures.iter().find(|it| it.name == measure).map(|it| it.scale.clone()),
    }
}

/// The range that `>=X`, `<=X`, `>X`, `<X`, `=X` or `=X..Y` allows, both ends included.
pub(crate) fn bounds(text: &str) -> Option<(f64, f64)> {
    let (sign, rest) = text.split_at(text.find(|c| !"<>=".contains(c))?);
    let number = watchsim_settings::number_or_percent;
    let (low, high) = match sign {
        ">=" => (number(rest)?, f64::INFINITY),
        ">" => (number(rest)?.next_up(), f64::INFINITY),
        "<=" => (f64::NEG_INFINITY, number(rest)?),
        "<" => (f64::NEG_INFINITY, number(rest)?.next_down()),
        "=" => {
            rest.split_once("..").or(Some((rest, rest))).and_then(|(low, high)| Some((number(low)?, number(high)?)))?
        }
        _ => return None,
    };
    (low <= high).then_some((low, high))
}
