//! A sweep: curves along a knob that is a number, and a heat map for two knobs.

use super::chart::{Axis, Plot, Point, Tone, Unit};
use super::experiment::grid;
use super::figure::{DECIDED_AXIS, Figure, balance, grouped};
use crate::columns::DECIDED;
use crate::line::Line;

/// The room beyond a curve's ends, as a share of its length.
const MARGIN: f64 = 0.03;

pub(super) fn figures(lines: &[Line], band: [f64; 2]) -> Vec<Figure> {
    let roles_vary = lines.windows(2).any(|pair| pair[0].labels() == pair[1].labels());
    let mut keys = lines[0].table.labels.clone();
    if roles_vary {
        // A cell's lines differ only in who attacks.
        keys.insert(0, "attacker".to_owned());
    }
    let values = |key: &String| grouped(lines, |line| line.text(key)).len();
    if keys.iter().any(|key| values(key) > 1) {
        keys.retain(|key| values(key) > 1);
    }
    let is_number = |key: &&String| lines.iter().all(|line| line.number(key).is_some());
    let along = keys.iter().filter(is_number).max_by_key(|key| values(key));
    let mut figures = Vec::from_iter(along.and_then(|along| curves(lines, along, &keys, band)));
    match &keys[..] {
        [others @ .., down, across] => {
            let heat_map = |(given, own): (String, Vec<Line>)| {
                let titles = [down.as_str(), across];
                let chart = grid(&own, titles, DECIDED, band, |line, axis| line.text(titles[axis]));
                let figure = Figure::new(&format!("{DECIDED_AXIS}, in percent"), &chart).key_shades(band);
                let figure = if given.is_empty() { figure } else { figure.note(format!("With {given}.")) };
                Figure { wide: others.is_empty() || chart.across.len() > 10, ..figure }
            };
            figures.extend(grouped(lines, |line| spelt(line, others.iter())).into_iter().map(heat_map));
        }
        _ if figures.is_empty() => {
            let rows = lines.iter().map(|&line| line.judged(&spelt(line, keys.iter()))).collect();
            figures.push(balance("Balance at each value", band, rows).wide());
        }
        _ => {}
    }
    figures
}

fn spelt<'k>(line: Line, keys: impl Iterator<Item = &'k String>) -> String {
    keys.map(|key| format!("{key}={}", line.text(key))).collect::<Vec<_>>().join(", ")
}

/// A curve for each combination of the other keys, unless there are too many to tell apart.
fn curves(lines: &[Line], along: &String, keys: &[String], band: [f64; 2]) -> Option<Figure> {
    let series = grouped(lines, |line| spelt(line, keys.iter().filter(|&key| key != along)));
    if series.len() > Tone::SERIES.len() {
        return None;
    }
    let curve = |((_, own), tone): (&(String, Vec<Line>), Tone)| {
        let point = |line: &Line| {
            let (x, y) = (line.number(along)?, line.number(DECIDED[0])?);
            let tip = line.judged(&spelt(*line, keys.iter())).tip;
            Some(Point { tone, x, y, width: 0.0, interval: line.interval(DECIDED), tip })
        };
        let mut points: Vec<Point> = own.iter().filter_map(point).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points
    };
    let curves: Vec<_> = series.iter().zip(Tone::SERIES).map(curve).filter(|curve| !curve.is_empty()).collect();
    let places = || lines.iter().filter_map(|line| line.number(along));
    let length = places().fold(f64::MIN, f64::max) - places().fold(f64::MAX, f64::min);
    let unit = if places().all(|place| place.fract() == 0.0) { Unit::Whole } else { Unit::Number };
    let x = Axis::around(along, unit, places(), if length > 0.0 { length * MARGIN } else { 1.0 });
    let chart = Plot { curves, band: Some(band), ..Plot::new(x, Axis::share(DECIDED_AXIS)) };
    let figure = Figure::new(&format!("Balance as {along} changes"), &chart).wide();
    let named = series.iter().zip(Tone::SERIES).filter(|((name, _), _)| !name.is_empty());
    let figure = named.fold(figure, |figure, ((name, _), tone)| figure.key(format!("curve {tone}"), name));
    Some(figure.key("plain faint", "95% interval").key_band(band))
}
