//! Heat over the scenario's fixed terrain.

use askama::Template;
use watchsim_lab::{HeatMaps, Layer, MapEvent, Units, counted, thousands};

use super::board::{Board, tidy};
use super::chart::Tone;
use super::figure::{Figure, capital};

/// From the busiest shade down. Each shade is for counts up to half those of the one before.
const OPACITIES: [f64; 6] = [0.95, 0.76, 0.57, 0.39, 0.24, 0.11];

#[derive(Template)]
#[template(path = "maps.html")]
struct Maps {
    board: Board,
    maps: Vec<Map>,
}

struct Map {
    title: String,
    tone: Tone,
    square: f64,
    shades: Vec<Shade>,
    /// The busiest square's rate.
    peak: String,
}

struct Shade {
    opacity: f64,
    /// Path data, in squares from the south-west corner.
    squares: String,
    tip: String,
}

pub(super) fn figure(heat: &HeatMaps) -> Option<Figure> {
    let maps: Vec<Map> = heat.layers.iter().map(|layer| map(layer, heat.games, Units::of(&heat.start))).collect();
    let chart = Maps { board: Board::of(&heat.start).filter(|_| !maps.is_empty())?, maps };
    let note = format!(
        "From {} of the games, on a table of {} with north at the top. Only terrain that is the same from \
         game to game is drawn. Each shade stands for twice as many as the one before.",
        thousands(heat.games),
        chart.board.size(),
    );
    let figure = Figure::new("Where it happens", &chart).note(note).wide();
    let figure = chart.board.kinds().fold(figure, |figure, kind| figure.key(format!("piece {kind}"), kind));
    Some(if chart.board.has_zones() { figure.key("zone neither", "set-up, scoring or event zone") } else { figure })
}

fn map(layer: &Layer, games: u64, units: Units) -> Map {
    let (verb, noun) = match layer.event {
        MapEvent::Walk => ("walk", "Times entered"),
        MapEvent::Cross => ("cross the river", "Crossings"),
        MapEvent::Fall => ("fall", "Put out of action"),
    };
    let most = layer.counts.values().copied().max().unwrap_or(1);
    let rate = |count: u32| format!("{:.2}", f64::from(count) / games as f64);
    let shade = |(place, opacity): (usize, f64)| {
        let is_own = |count: u32| ((most / count).ilog2() as usize).min(OPACITIES.len() - 1) == place;
        let own = || layer.counts.iter().filter(|&(_, &count)| is_own(count));
        let [least, most] = [own().map(|(_, &it)| it).min()?, own().map(|(_, &it)| it).max()?];
        let counts = if least == most { most.to_string() } else { format!("{least} to {most}") };
        Some(Shade {
            opacity,
            squares: own().map(|([column, row], _)| format!("M{column} {row}h1v1h-1z")).collect(),
            tip: format!("{noun}\n{counts} in each square of this shade, over {}", counted(games as usize, "game")),
        })
    };
    Map {
        title: capital(&format!("{}s {verb}", layer.side)),
        tone: Tone::of(layer.side),
        square: layer.square,
        shades: OPACITIES.into_iter().enumerate().filter_map(shade).collect(),
        peak: format!("up to {} a game per {} square", rate(most), units.length(tidy(layer.square))),
    }
}
