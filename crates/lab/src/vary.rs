//! Reading the values of `--vary`.

use watchsim_settings::{DiceExpr, Fault, Faults, Place, Setting, Settings, Type, Value, centimetres, split_values};

use crate::error::refusal;
use crate::swept_knob::{MOST_CELLS, SweptKnob, round_step, step_of, tidy};
use crate::units;

impl SweptKnob {
    /// Reads each `--vary`: `KEY=A..B[:STEP]`, `KEY=A,B,C`, or a bare key for the declared values and the current one.
    pub(crate) fn parse_all(settings: &Settings, texts: &[String]) -> Result<Vec<Self>, Faults> {
        let (mut knobs, mut faults) = (Vec::<Self>::new(), Faults::new());
        for text in texts {
            let flag = format!("--vary {text}");
            let knob = Self::parse(settings, text).map_err(|fault| fault.or_at(&Place::flag(&flag)));
            let Some(knob) = faults.keep(knob) else { continue };
            if knobs.iter().any(|earlier| earlier.key == knob.key) {
                faults.push(refusal(&flag, format!("`{}` is varied twice", knob.key), "list its values in one --vary"));
            }
            knobs.push(knob);
        }
        faults.or(knobs)
    }

    /// As [`Self::parse_all`], for keys that must be in force as the scenario stands. None holds its current value.
    pub(crate) fn parse_alternatives(settings: &Settings, texts: &[String]) -> Result<Vec<Self>, Faults> {
        let (mut knobs, mut faults) = (Self::parse_all(settings, texts)?, Faults::new());
        for (knob, text) in knobs.iter_mut().zip(texts) {
            let flag = format!("--vary {text}");
            faults.extend(settings.out_of_force(&knob.key).map(|idle| Fault { place: Place::flag(&flag), ..idle }));
            knob.values.retain(|value| *value != knob.current);
            if knob.values.is_empty() {
                faults.push(refusal(&flag, "that is the value it has already", "list other values"));
            }
        }
        faults.or(knobs)
    }

    fn parse(settings: &Settings, text: &str) -> Result<Self, Fault> {
        let (key, list) = text.split_once('=').map_or((text, None), |(key, list)| (key, Some(list)));
        let setting = settings.knob(key.trim())?;
        let mut knob = Self::declared(&setting);
        knob.key = knob
            .key
            .strip_suffix(".base")
            .filter(|_| setting.declaration.knob.shelf.is_some())
            .unwrap_or(&knob.key)
            .to_owned();
        let Some(list) = list else {
            if knob.values.is_empty() {
                return Err(Fault::unplaced(
                    format!("`{}` has no values of its own to try", knob.key),
                    "write KEY=A,B,C",
                ));
            }
            let below = knob.values.iter().take_while(|value| value.as_number() < knob.current.as_number()).count();
            knob.values.insert(below, knob.current.clone());
            return Ok(knob);
        };
        let is_numeric = matches!(setting.declaration.ty.required(), Type::Integer { .. } | Type::Number | Type::Dice);
        let mut seen = std::collections::HashSet::new();
        knob.values.clear();
        for item in split_values(list, &setting.declaration.ty) {
            let values = match item.split_once("..").filter(|_| is_numeric) {
                Some((first, rest)) => range(settings, &setting, first, rest)?,
                None => vec![settings.parse(&setting.key, item)?],
            };
            knob.values.extend(values.into_iter().filter(|value| seen.insert(value.to_string())));
        }
        let numbers = || knob.values.iter().chain([&knob.current]).filter_map(Value::as_number);
        let listed_span = numbers().fold(f64::MIN, f64::max) - numbers().fold(f64::MAX, f64::min);
        knob.span = knob.span.or(Some(listed_span).filter(|&span| span > 0.0));
        Ok(knob)
    }
}

/// `first..last[:step]`, with both ends whether or not the step lands on the last.
fn range(settings: &Settings, knob: &Setting, first: &str, rest: &str) -> Result<Vec<Value>, Fault> {
    let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
    let ends = (settings.parse(&knob.key, first)?, settings.parse(&knob.key, last)?);
    let is_metric = [first, last].into_iter().chain(step).any(|text| centimetres(text.trim()).is_some());
    let (from, to, spell): (f64, f64, Box<dyn Fn(f64) -> String>) = match ends {
        (Value::Number(a), Value::Number(b)) if is_metric => {
            if [first, last].into_iter().chain(step).any(|text| centimetres(text.trim()).is_none()) {
                return Err(Fault::unplaced(
                    "the range mixes centimetres and inches",
                    "write each, as in 90cm..150cm:15cm",
                ));
            }
            (units::centimetres(a), units::centimetres(b), Box::new(|number| format!("{number}cm")))
        }
        (Value::Dice(a), Value::Dice(b)) if (a.count, a.sides) == (b.count, b.sides) => {
            (a.bonus.into(), b.bonus.into(), Box::new(move |bonus| DiceExpr { bonus: bonus as i16, ..a }.to_string()))
        }
        (Value::Dice(a), Value::Dice(b)) if (a.sides, a.bonus) == (b.sides, b.bonus) => {
            (a.count.into(), b.count.into(), Box::new(move |count| DiceExpr { count: count as u8, ..a }.to_string()))
        }
        (a, b) => match (a.as_number(), b.as_number()) {
            (Some(from), Some(to)) if !matches!(a, Value::Dice(_)) => (from, to, Box::new(|number| number.to_string())),
            _ => {
                return Err(Fault::unplaced(
                    format!("there are no steps from {a} to {b}"),
                    "list the values: KEY=A,B,C",
                ));
            }
        },
    };
    let is_whole = *knob.declaration.ty.required() != Type::Number;
    let step = match step {
        None if is_whole && knob.declaration.knob.step.is_none() => 1.0,
        None if is_metric => round_step((to - from).abs() / 10.0),
        None => step_of(knob, (to - from).abs()),
        Some(text) => parse_step(text).filter(|step| !is_whole || step.fract() == 0.0).ok_or_else(|| {
            Fault::unplaced(
                format!("`{text}` is not a step for this knob"),
                "give a number above 0, whole if its values are",
            )
        })?,
    };
    let steps = ((to - from).abs() / step - 1e-9).ceil().max(0.0);
    if steps >= MOST_CELLS as f64 {
        return Err(Fault::unplaced(
            format!("the range passes the limit of {MOST_CELLS} cells"),
            "give a larger step: A..B:STEP",
        ));
    }
    let numbers = (0..steps as u32).map(|taken| tidy(from + f64::from(taken) * step.copysign(to - from))).chain([to]);
    numbers.map(|number| settings.parse(&knob.key, &spell(number))).collect()
}

fn parse_step(text: &str) -> Option<f64> {
    let text = centimetres(text.trim()).unwrap_or_else(|| text.to_owned());
    let text = text.trim().trim_end_matches(['"', '\u{201d}', '\u{2033}']).replace(',', ".");
    watchsim_settings::number_or_percent(&text).filter(|&step| step > 0.0)
}
