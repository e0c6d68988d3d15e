//! `watchsim check` for a scenario: a few games, what looks wrong in them, and a drawing of the table.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use watchsim_app::{Setup, Trial};
use watchsim_lab::BySide;
use watchsim_report::aligned;
use watchsim_settings::{Library, Table};

use super::{Verdict, is_warband};
use crate::failure::Failure;
use crate::host::Host;
use crate::options::UnitsOption;

/// Enough that a side which wins one game in twenty all but surely wins one of these.
pub const GAMES: u64 = 200;

/// A bundled scenario, or a TOML file that has none of a roster's own keys.
pub fn is_scenario(host: &Host, name: &str) -> bool {
    let is_bundled_warband = Path::new(name).extension().is_none()
        && host.library.open("warbands", name, None).is_ok_and(|source| source.bundled);
    let source = host.library.open("scenarios", name, None).ok().filter(|_| !is_bundled_warband);
    source.is_some_and(|source| source.bundled || Table::parse(&source).is_ok_and(|table| !is_warband(&table)))
}

pub fn check(
    host: &Host,
    name: &str,
    setup: &Setup,
    games: u64,
    seed: u64,
    svg: Option<&Path>,
    units: UnitsOption,
) -> Result<Verdict, Failure> {
    if svg.is_some_and(|path| !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"))) {
        return Err(Failure::of_flag(
            "--svg",
            "the drawing would replace a file that is not one",
            "end the name in .svg",
        ));
    }
    let mut trial = Trial::play(&host.app, name, setup, games, seed)?;
    let converter = units.converter(std::slice::from_ref(&trial.scenario));
    converter.start(&mut trial.first_table);
    let (settings, title) = (&trial.scenario.settings, trial.scenario.settings.title());
    let path: PathBuf = svg.map_or_else(|| host.reports.join(format!("{}.svg", settings.name())), Path::to_owned);
    let drawing = watchsim_report::table_svg(title, &trial.first_table, &trial.routes);
    let drawn = drawing
        .map(|drawing| crate::atomic_write::replace(&path, &drawing).map(|()| path.display().to_string()))
        .transpose()?;

    let (BySide([attacker_wins, defender_wins]), draws) = (trial.wins, games - trial.wins.0.iter().sum::<u64>());
    let facts = json!({
        "scenario": trial.scenario.name, "games": games, "attacker_wins": attacker_wins, "defender_wins": defender_wins,
        "draws": draws, "svg": drawn,
        "endings": trial.endings.iter().map(|ending| (ending.name.clone(), json!(ending.games))).collect::<Value>(),
    });
    let rows =
        trial.endings.iter().map(|it| vec![it.name.replace('_', " "), it.games.to_string(), it.first_game.to_string()]);
    let table = aligned([["Ending", "Games", "Example"].map(str::to_owned).to_vec()].into_iter().chain(rows), &[]);
    let drawn = drawn.map_or(String::new(), |path| format!("The first game's table is drawn in {path}\n"));
    let all = watchsim_lab::counted(games as usize, "game");
    let text = format!(
        "{title} can be played. Of {all} the attacker won {attacker_wins}, the defender {defender_wins}, and \
         {draws} were drawn.\n\n{table}\n{drawn}"
    );
    Ok(Verdict { facts, text, warnings: trial.warnings.iter().map(|it| converter.text(it)).collect() })
}
