//! The rows of `games.csv`.

use std::collections::HashSet;

use watchsim_tabletop::Side;

use crate::Scale;
use crate::cell::Cell;
use crate::record::{Record, winner_name};
use crate::table::Datum;

const FIRST_COLUMNS: [&str; 8] = ["scenario", "attacker", "defender", "game", "winner", "ending", "turns", "layout"];

/// One set of columns for all of a batch's scenarios.
pub(super) struct PerGame<'a> {
    measures: Vec<&'a str>,
    /// For each scenario, the column of each of its measures.
    places: Vec<(&'a str, Vec<usize>)>,
}

impl<'a> PerGame<'a> {
    pub(super) fn new(cells: &[&'a Cell]) -> Self {
        let mut all: Vec<_> = cells.iter().flat_map(|cell| &cell.result_schema.measures).collect();
        all.sort_by_key(|measure| measure.goes_last);
        let mut seen = HashSet::new();
        let measures: Vec<&str> = all.iter().map(|it| it.name.as_str()).filter(|&name| seen.insert(name)).collect();
        let column = |name: &str| FIRST_COLUMNS.len() + measures.iter().take_while(|&&known| known != name).count();
        let places = cells.iter().map(|cell| {
            (
                cell.scenario.name.as_str(),
                cell.result_schema.measures.iter().map(|measure| column(&measure.name)).collect(),
            )
        });
        Self { places: places.collect(), measures }
    }

    pub(super) fn header(&self) -> Vec<Datum> {
        FIRST_COLUMNS.iter().chain(&self.measures).map(|&name| name.into()).collect()
    }

    pub(super) fn row(&self, cell: &Cell, game: u64, record: &Record) -> Vec<Datum> {
        let (name, result_schema) = (cell.scenario.name.as_str(), &cell.result_schema);
        let forces = &result_schema.pairings[record.pairing].forces;
        let mut row: Vec<Datum> = vec![
            name.into(),
            forces[Side::Attacker].as_str().into(),
            forces[Side::Defender].as_str().into(),
            game.into(),
            winner_name(record.winner).into(),
            result_schema.endings[record.ending].name.as_str().into(),
            u64::from(record.turns).into(),
            u64::from(record.layout + 1).into(),
        ];
        row.resize(FIRST_COLUMNS.len() + self.measures.len(), Datum::Empty);
        let (_, places) = self.places.iter().find(|(scenario, _)| *scenario == name).expect("the cell is the batch's");
        for ((measure, &value), &place) in result_schema.measures.iter().zip(&record.measures).zip(places) {
            row[place] = match (&measure.scale, value) {
                (Scale::Category(names), Some(value)) => names[value as usize].as_str().into(),
                _ => value.into(),
            };
        }
        row
    }
}
