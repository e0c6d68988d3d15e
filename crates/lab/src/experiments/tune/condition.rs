//! A further aim, on any measure: `share(blow_turn)=50%..80%`, `share(turns<=8)>=90%`, `mean(turns)<=6`.

use watchsim_settings::{Fault, same_name, suggest};

use crate::error::refusal;
use crate::question::{bounds, scale_of};
use crate::stats::{self, Estimate};
use crate::tally::{Histogram, PairingTally, WINNERS};
use crate::{ResultSchema, Scale};

const FORMS: &str = "write share(MEASURE), share(MEASURE<=N), share(MEASURE=NAME) or mean(MEASURE), \
                     and then >=X, <=X or =X..Y";

#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub text: String,
    measure: String,
    statistic: Statistic,
    low: f64,
    high: f64,
}

#[derive(Clone, Debug)]
enum Statistic {
    Mean,
    /// The share of all games in which the measure lay in this range.
    Within(f64, f64),
    /// The share of all games in which it had this name.
    Named(String),
}

/// Sums over games, from which a condition's figure follows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    count: u64,
    sum: i128,
    squares: i128,
    /// The least and the greatest value.
    range: Option<(i32, i32)>,
}

impl Condition {
    pub(super) fn parse(text: &str, result_schema: &ResultSchema) -> Result<Self, Fault> {
        let flag = format!("--require {text}");
        let malformed = || refusal(&flag, "this is not a condition", FORMS);
        let plain: String = text.split_whitespace().collect::<String>().to_lowercase();
        let (function, rest) = plain.split_once('(').ok_or_else(malformed)?;
        let (inner, bound) = rest.split_once(')').ok_or_else(malformed)?;
        let (name, test) = inner.split_at(inner.find(['<', '>', '=']).unwrap_or(inner.len()));
        let known =
            || ["turns", "winner", "ending"].into_iter().chain(result_schema.measures.iter().map(|it| &*it.name));
        let Some(measure) = known().find(|known| same_name(known, name)) else {
            return Err(refusal(&flag, format!("the scenario has no measure `{name}`"), suggest(name, known())));
        };
        let scale = scale_of(measure, result_schema).expect("the measure is known");
        let statistic = match (function, &scale, test) {
            ("mean", Scale::Category(_), _) => {
                return Err(refusal(&flag, format!("`{measure}` has names, not a mean"), "use share(MEASURE=NAME)"));
            }
            ("mean", _, "") => Statistic::Mean,
            ("share", Scale::Amount, "") => Statistic::Within(1.0, f64::INFINITY),
            ("share", _, "") => Statistic::Within(f64::NEG_INFINITY, f64::INFINITY),
            ("share", Scale::Category(names), _) => {
                let wanted = test.strip_prefix('=').ok_or_else(malformed)?;
                let unknown = || refusal(&flag, format!("`{measure}` is never `{wanted}`"), suggest(wanted, names));
                Statistic::Named(names.iter().find(|name| same_name(name, wanted)).ok_or_else(unknown)?.clone())
            }
            ("share", _, _) => bounds(test).map(|(low, high)| Statistic::Within(low, high)).ok_or_else(malformed)?,
            _ => return Err(malformed()),
        };
        let (low, high) = bounds(bound).ok_or_else(malformed)?;
        let condition = Self { text: text.to_owned(), measure: measure.to_owned(), statistic, low, high };
        if condition.is_share() && [low, high].iter().any(|end| end.is_finite() && !(-1e-6..=1.000_001).contains(end)) {
            return Err(refusal(&flag, "a share runs from 0 to 1", "write 0.8 or 80%"));
        }
        Ok(condition)
    }

    pub(crate) fn is_share(&self) -> bool {
        !matches!(self.statistic, Statistic::Mean)
    }

    /// Adds a cell's games. A measure that its scenario lacks, because a rule is switched off, never happened.
    pub(super) fn count(&self, moments: &mut Moments, tally: &PairingTally, result_schema: &ResultSchema) {
        let (values, games) = (self.values(tally, result_schema), tally.score().games());
        let hits = |test: &dyn Fn(i32) -> bool| values.iter().filter(|it| test(it.0)).map(|it| it.1).sum::<u64>();
        let hits = match (&self.statistic, scale_of(&self.measure, result_schema)) {
            (Statistic::Mean, _) => {
                for &(value, games) in &values {
                    let (least, most) = moments.range.unwrap_or((value, value));
                    moments.range = Some((least.min(value), most.max(value)));
                    moments.count += games;
                    moments.sum += i128::from(value) * i128::from(games);
                    moments.squares += i128::from(value).pow(2) * i128::from(games);
                }
                return;
            }
            (Statistic::Within(low, high), _) => hits(&|value| (*low..=*high).contains(&f64::from(value))),
            (Statistic::Named(name), Some(Scale::Category(names))) => hits(&|value| names[value as usize] == *name),
            (Statistic::Named(_), _) => 0,
        };
        moments.count += games;
        moments.sum += i128::from(hits);
    }

    /// Each value that the measure took, and in how many games.
    fn values(&self, tally: &PairingTally, result_schema: &ResultSchema) -> Vec<(i32, u64)> {
        let of = |histogram: &Histogram| histogram.0.iter().map(|(&value, score)| (value, score.games())).collect();
        match &*self.measure {
            "turns" => of(&tally.turns),
            "winner" => (0..).zip(WINNERS.map(|winner| tally.score().won_by(winner))).collect(),
            "ending" => (0..).zip(tally.endings.iter().map(|ending| ending.score.games())).collect(),
            name => result_schema
                .measures
                .iter()
                .position(|it| it.name == name)
                .map_or(Vec::new(), |at| of(&tally.measures[at])),
        }
    }

    pub(super) fn figure(&self, moments: Moments) -> Option<Estimate> {
        match self.statistic {
            Statistic::Mean => {
                let (least, most) = moments.range?;
                Some(stats::mean(moments.count, moments.sum, moments.squares)?.within_seen(moments.count, least, most))
            }
            _ => stats::wilson(moments.sum as u64, moments.count),
        }
    }

    pub(super) fn is_met_by(&self, figure: f64) -> bool {
        (self.low..=self.high).contains(&figure)
    }

    /// How far outside its bounds a figure is, or inside if negative, after `slack` is added. It is on the scale of a
    /// share: a mean's distance is relative to its bound.
    pub(super) fn excess(&self, figure: f64, slack: f64) -> f64 {
        let scale =
            [self.low, self.high].iter().filter(|end| end.is_finite()).fold(1.0, |most, end| end.abs().max(most));
        ((self.low - figure).max(figure - self.high) + slack) / scale
    }
}
