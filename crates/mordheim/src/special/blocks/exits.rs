//! The exits by which any model of a side may leave the table.

use watchsim_settings::{Faults, Knob, Schema, Section, Settings, knobs};
use watchsim_tabletop::{BySide, Measure, ModelId, ModelSet, Sheet, Side};

use super::reader::Reader;
use super::{Blocks, state_mut};
use crate::rules::exits::Exits;
use crate::special_rule::sides_with;
use crate::{Exit, Game, Measures, Referee, Region, Scenario, Scene, Status, Zone};

fn if_it_has_exits() -> Knob {
    Knob::reading().unless("../exits", &["[]"])
}

knobs! {
    struct Leavers {
        /// Whether those who have left by an exit still count in the size of the warband.
        counts_leavers: bool = true => if_it_has_exits()
            .worded("Those of the {side}'s who have left {still count|no longer count} in his warband's size."),
        /// Whether Rout tests may be taken on the Leadership of a leader who has left by an exit.
        leaver_leads: bool = false => if_it_has_exits()
            .worded("{A leader who has left still lends his Leadership to Rout tests.|}"),
    }
}

#[derive(Debug)]
pub(super) struct WayOut {
    pub region: Region,
    pub count_for_rout: bool,
    pub leader_leads: bool,
}

pub(super) fn declare(schema: &mut Schema) {
    for side in Side::BOTH {
        let meaning = "The zones by whose table edges the side's models may leave for good.";
        let knob = Knob::harness().worded("The {side}'s models may leave the table at: {}.");
        schema.knob(side.name(), "exits", meaning, Vec::<String>::new(), knob);
        Leavers::declare(schema, &format!("{side}.rout"));
    }
}

pub(super) fn read(reader: &mut Reader) -> BySide<Option<WayOut>> {
    BySide::from_fn(|side| {
        let (key, leavers) = (format!("{side}.exits"), Leavers::read(reader.settings, &format!("{side}.rout")));
        let region = reader.places(&key, &reader.settings.get::<Vec<String>>(&key))?;
        Some(WayOut { region, count_for_rout: leavers.counts_leavers, leader_leads: leavers.leaver_leads })
    })
}

/// Refuses a zone that is named as an exit and gives none, or too many.
pub(super) fn check_region(region: &Region, key: &str, scenario: &Scenario, settings: &Settings, faults: &mut Faults) {
    let exits = of(region, &Game::before_set_up(scenario, &scenario.pairings[0]));
    if exits.is_empty() {
        let cause = format!("`{}` takes in no table edge, so nobody can leave by it", region.name);
        faults.push(settings.fault(key, cause, "name an edge, or a zone that reaches one"));
    } else if exits.len() > exits.capacity() / 2 {
        let cause = format!("that is more than the limit of {} stretches of edge", exits.capacity() / 2);
        faults.push(settings.fault(key, cause, "name fewer"));
    }
}

pub(super) fn check(blocks: &Blocks, scenario: &Scenario, settings: &Settings, faults: &mut Faults) {
    for (side, way_out) in sides_with(&blocks.ways_out) {
        check_region(&way_out.region, &format!("{side}.exits"), scenario, settings, faults);
    }
}

pub(super) fn of(region: &Region, game: &Game) -> Exits {
    let mut exits = Exits::new();
    region.add_exits(game, &mut exits);
    exits
}

pub(super) fn add(blocks: &Blocks, game: &Game, model: ModelId, exits: &mut Exits) {
    if let Some(way_out) = model.owner().and_then(|side| blocks.ways_out[side].as_ref()) {
        way_out.region.add_exits(game, exits);
    }
}

pub(super) fn note_leaver(referee: &mut Referee, model: ModelId) {
    if referee.game.pairing.heroes.contains(model) {
        state_mut(referee).first_out.get_or_insert(model);
    }
}

#[inline(always)]
pub(super) fn with_status(blocks: &Blocks, game: &Game, status: Status) -> ModelSet {
    let of = |applies: fn(&WayOut) -> bool| {
        let sides = sides_with(&blocks.ways_out).filter(|(_, way_out)| applies(way_out));
        sides.fold(ModelSet::EMPTY, |all, (side, _)| all | game.escaped.of(side))
    };
    match status {
        Status::NotCountedForRout => of(|it| !it.count_for_rout),
        Status::LeadsFromOffTable => of(|it| it.leader_leads),
        _ => ModelSet::EMPTY,
    }
}

pub(super) fn measures(blocks: &Blocks, measures: &mut Measures) {
    let sheet = Sheet { stem: "escapers", title: "Models that escaped", label_columns: &["side"] };
    for (side, _) in sides_with(&blocks.ways_out) {
        let measure = Measure::amount(&format!("{side}_escaped"), sheet, &[side.name()]);
        measures.add(measure, move |game| Some(game.escaped.of(side).len() as u32));
    }
}

pub(super) fn draw(region: &Region, side: Side, game: &Game, scene: &mut Scene) {
    for exit in of(region, game) {
        let zone = Zone::Strip { rect: exit.outline(game.layout.table()), edge: exit.edge };
        scene.add_zone(&format!("{side}'s exit"), Some(side), zone);
    }
}

pub(super) fn describe(blocks: &Blocks, game: &Game, scene: &mut Scene) {
    for (side, way_out) in sides_with(&blocks.ways_out) {
        if let [only] = of(&way_out.region, game)[..] {
            scene.escape_edges[side] = Some(only.edge).filter(|&edge| only == Exit::whole(edge));
        }
        draw(&way_out.region, side, game, scene);
    }
}
