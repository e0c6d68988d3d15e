//! The way from an even fight to a scenario's result, part by part.

use watchsim_lab::{percent, points};

use super::chart::{Axis, Mark, Row, Rows, Tone, Unit};
use super::figure::{DECIDED_AXIS, Figure};
use crate::columns::EFFECT;
use crate::line::Line;

const EVEN: f64 = 0.5;

pub(super) fn figure(lines: &[Line], band: [f64; 2]) -> Figure {
    let total = |label: &str, share: f64| Row {
        label: label.to_owned(),
        detail: String::new(),
        marks: vec![Mark::dot(Tone::PLAIN, share, None)],
        value: percent(share),
        remark: String::new(),
        tip: format!("{label}: {}", percent(share)),
    };
    let (mut rows, mut share) = (vec![total("An even fight", EVEN)], EVEN);
    for line in lines {
        let (from, effect) = (share, line.number(EFFECT[0]).unwrap_or(0.0));
        share += effect;
        let mark = Mark {
            tone: if effect > 0.0 { Tone::ATTACKER } else { Tone::DEFENDER },
            bar: Some([from.min(share), from.max(share)]),
            interval: line.interval(EFFECT).map(|ends| ends.map(|end| from + end)),
            dot: None,
            hollow: false,
        };
        rows.push(line.charted(&line.text("part"), Some(mark), EFFECT, points));
    }
    rows.push(total("The scenario", share));
    // Large parts that offset each other can pass beyond none or all on the way.
    let ends = rows.iter().flat_map(|row| &row.marks).flat_map(|mark| mark.interval.into_iter().flatten());
    let axis = Axis::holding(DECIDED_AXIS, Unit::Share, ends.chain([1.0]));
    let chart = Rows { axis, rows, band: Some(band), reference: Some(EVEN) };
    let figure = Figure::new("From an even fight to the scenario", &chart).wide();
    figure
        .key(Tone::ATTACKER, "helps the attacker")
        .key(Tone::DEFENDER, "helps the defender")
        .key_band(band)
        .key_interval()
}
