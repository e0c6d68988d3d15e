//! Models that a scenario adds: guests, whom a side's player moves, and neutrals, who move themselves.

mod arrival;
mod knobs;
mod neutrals;

use watchsim_settings::{Faults, Settings};
use watchsim_tabletop::{BySide, Measure, ModelId, ModelSet, Sheet};
use watchsim_warriors::{Trait, Warband};

pub(super) use self::arrival::{Arrival, Who, bring_on};
use self::knobs::{Acts, ModelKnobs, Start};
pub(super) use self::knobs::{declare, read};
pub(super) use self::neutrals::act_in_each_turn;
use super::{Blocks, events, state, state_mut};
use crate::names::in_words;
use crate::{Extras, Game, Measures, Moment, Phase, Purpose, Referee, Region, Registry, Scenario, Scene, Status, Zone};

/// The rules that take a test or a player's choice in a side's own turn, which neutrals never use.
const NOT_FOR_NEUTRALS: [(Trait, &str); 8] = [
    (Trait::Stupidity, "Stupidity"),
    (Trait::Animosity, "Animosity"),
    (Trait::RunsWild, "running wild"),
    (Trait::Drunken, "drink"),
    (Trait::Whirling, "a ball and chain"),
    (Trait::RandomMovement, "random movement"),
    (Trait::Wizard, "spells"),
    (Trait::Priest, "prayers"),
];

/// One table of guests or neutrals.
#[derive(Debug)]
pub(super) struct Models {
    pub name: &'static str,
    joins: BySide<bool>,
    knobs: ModelKnobs,
    /// As many as there can be.
    warriors: Warband,
    start: Option<Region>,
    march_to: Option<Region>,
    prefers: Option<Region>,
    dice: Purpose,
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    /// Those who have been put on the table by this rule, and the piece or place where each appeared.
    homes: Vec<(ModelId, Zone)>,
    /// Those who have arrived and may not charge in their first turn.
    unready: ModelSet,
}

impl Models {
    pub(super) fn are_neutral(&self) -> bool {
        self.joins.0 == [false; 2]
    }

    pub(super) fn is_ever_on_table(&self, blocks: &Blocks, table: usize) -> bool {
        self.knobs.starts == Start::OnTable || events::brings(blocks, table)
    }
}

/// Whether any neutrals have a turn of their own.
pub(super) fn have_a_turn(blocks: &Blocks) -> bool {
    let has_one = |(table, it): (usize, &Models)| {
        it.are_neutral() && it.knobs.acts != Acts::EachTurn && it.is_ever_on_table(blocks, table)
    };
    blocks.models.iter().enumerate().any(has_one)
}

pub(super) fn register(blocks: &Blocks, registry: &mut Registry) {
    for models in &blocks.models {
        let friend = models.knobs.friend.side().filter(|_| models.are_neutral());
        let is_set_up = models.knobs.starts == Start::OnTable && models.start.is_none();
        let most_set_up = if is_set_up { models.knobs.count.max() as usize } else { 0 };
        registry.extras.push(Extras { warriors: models.warriors.clone(), joins: models.joins, most_set_up, friend });
        let unused =
            NOT_FOR_NEUTRALS.iter().filter(|(it, _)| models.are_neutral() && models.warriors.warriors[0].is(*it));
        let idle = unused.map(|&(_, name)| name).chain(models.warriors.not_simulated.iter().map(String::as_str));
        registry.not_simulated.extend(idle.map(|what| format!("{}: {what}", in_words(models.name))));
    }
}

pub(super) fn check(blocks: &Blocks, _: &Scenario, settings: &Settings, faults: &mut Faults) {
    for (table, models) in blocks.models.iter().enumerate() {
        if !models.is_ever_on_table(blocks, table) && !events::shoots_with(blocks, table) {
            let (key, cause) =
                (format!("models.{}.starts", models.name), format!("`{}` never come onto the table", models.name));
            faults.push(settings.fault(&key, cause, "give an event an `arrive` that names them"));
        }
    }
}

pub(super) fn with_status(blocks: &Blocks, game: &Game, status: Status) -> ModelSet {
    let has_it = |models: &Models| match status {
        Status::MayNotCharge => models.are_neutral() && models.knobs.passive,
        Status::NeedsNoSight => models.are_neutral() && !models.knobs.needs_sight,
        Status::LendsLeadership => !models.are_neutral() && models.knobs.lends_leadership,
        Status::NotCountedForRout => !models.are_neutral() && !models.knobs.counts_for_rout,
        _ => false,
    };
    let tables = blocks.models.iter().zip(&game.pairing.extras).filter(|(models, _)| has_it(models));
    tables.fold(ModelSet::EMPTY, |all, (_, &some)| all | some)
}

#[inline]
pub(super) fn unready(game: &Game) -> ModelSet {
    state(game).models.unready
}

pub(super) fn on(blocks: &Blocks, moment: Moment, referee: &mut Referee) {
    match moment {
        Moment::PhaseEnd(Phase::Movement) => {
            let acting = referee.game.acting();
            state_mut(referee).models.unready -= acting;
            neutrals::act_in_this_turn(blocks, referee);
        }
        _ if blocks.models.is_empty() => {}
        Moment::TableLaid => arrival::muster(blocks, referee),
        Moment::BeforeDeployment => arrival::place_at_the_start(blocks, referee),
        Moment::RoundStart => neutrals::take_turn(blocks, referee, Acts::Before),
        Moment::RoundEnd => neutrals::take_turn(blocks, referee, Acts::After),
        _ => {}
    }
}

pub(super) fn measures(blocks: &Blocks, measures: &mut Measures) {
    let sheet = Sheet { stem: "models", title: "Guests and neutrals", label_columns: &["models", "kind"] };
    for (table, models) in blocks.models.iter().enumerate().filter(|&(table, it)| it.is_ever_on_table(blocks, table)) {
        let measure =
            |column, kind| Measure::amount(&format!("models_{column}_{}", models.name), sheet, &[models.name, kind]);
        measures.add(measure("in", "in the game"), move |game| Some(game.extras[table].len() as u32));
        measures.add(measure("out", "out of action"), move |game| {
            Some((game.extras[table] & game.out_of_action).len() as u32)
        });
        measures.add(measure("kills", "kills"), move |game| {
            Some(game.extras[table].iter().map(|it| u32::from(game.kills[it])).sum())
        });
    }
}

pub(super) fn describe(blocks: &Blocks, game: &Game, scene: &mut Scene) {
    for models in &blocks.models {
        models.start.iter().for_each(|region| scene.add_region(game, &in_words(models.name), None, region));
        let label = format!("{} march here", in_words(models.name));
        models.march_to.iter().for_each(|region| scene.add_region(game, &label, None, region));
    }
}
