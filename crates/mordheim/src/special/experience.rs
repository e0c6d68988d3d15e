//! The experience that a scenario awards (rulebook, "Experience"). Other rules add their own [`Award`]s to these.

use serde_json::{Value, json};
use watchsim_settings::{Faults, Knob, Schema, Section, Settings, Unit, knobs};
use watchsim_tabletop::{BySide, Measure, ModelId, Sheet, Side, TerrainPlan};
use watchsim_warriors::Trait;

use crate::replay::{id, name};
use crate::{Award, Game, Group, Measures, Moment, Narrator, Referee, Registry, RuleEvent, Scenario, SpecialRule};

const MOST_AWARDS: usize = 32;

/// The declaration of a knob that gives experience.
pub fn points() -> Knob {
    Knob::rule().unit(Unit::Experience).range(0.0, 20.0).explore(0.0, 3.0).step(1.0)
}

pub(crate) fn points_if_a_side_has(rule: &str) -> Knob {
    let [attacker, defender] = Side::BOTH.map(|side| format!("/{side}.{rule}.enabled"));
    points().only_if_either([&attacker, &defender], &["true"])
}

knobs! {
    /// The experience that a scenario awards. It never changes who wins.
    struct ExperienceKnobs {
        /// For each Hero or Henchman group that survives the battle.
        survives: u8 = 1 => points()
            .worded("Each Hero or henchman group that survives earns {}."),
        /// For the leader of the winning warband.
        winning_leader: u8 = 1 => points()
            .worded("The winning leader earns {}."),
        /// For a Hero, for each enemy that he puts out of action.
        enemy_out_of_action: u8 = 1 => points()
            .worded("A Hero earns {} for each enemy that he puts out of action."),
        /// Whether the survivors of the warband with the lower rating get the rulebook's bonus for underdogs.
        underdog: bool = true => Knob::rule()
            .worded("The rulebook's bonus for underdogs {applies|does not apply}."),
    }
}

/// Every scenario has this rule.
#[derive(Debug)]
pub struct Experience(ExperienceKnobs);

#[derive(Clone, Debug, Default)]
pub struct Earned {
    /// For each of the registry's awards. A Henchman group's points count once.
    points: BySide<[u32; MOST_AWARDS]>,
}

impl SpecialRule for Experience {
    type State = Earned;

    fn declare(schema: &mut Schema) {
        ExperienceKnobs::declare(schema, "experience");
    }

    fn read(settings: &Settings, _: &TerrainPlan) -> Result<Option<Self>, Faults> {
        Ok(Some(Self(ExperienceKnobs::read(settings, "experience"))))
    }

    fn register(&self, registry: &mut Registry) {
        let (knobs, always) = (&self.0, BySide([true; 2]));
        let mut add = |name, points, measured, times: fn(&Game, Group) -> u32| {
            registry.awards.push(Award::new(name, points, measured, times))
        };
        add("survives", knobs.survives, always, |_, _| 1);
        add("winning_leader", knobs.winning_leader, always, |game, group| {
            game.winner().is_some_and(|side| game.pairing.leader(side) == Some(group.first)).into()
        });
        add("enemy_out_of_action", knobs.enemy_out_of_action, always, |game, group| {
            if group.is_hero { game.models[group.first].kills.into() } else { 0 }
        });
        add("underdog", knobs.underdog.into(), BySide([knobs.underdog; 2]), |game, group| {
            let side = group.first.side();
            underdog_bonus(game.pairing.rating(!side).saturating_sub(game.pairing.rating(side)))
        });
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        if matches!(moment, Moment::Aftermath) {
            Side::BOTH.into_iter().for_each(|side| award(referee, side));
        }
    }

    fn measures(&self, scenario: &Scenario, measures: &mut Measures) {
        let sheet = Sheet { stem: "experience", title: "Experience", label_columns: &["side", "rule"] };
        for side in Side::BOTH {
            for (number, award) in scenario.registry.awards.iter().enumerate().filter(|(_, it)| it.measured[side]) {
                let measure =
                    Measure::amount(&format!("{side}_experience_{}", award.name), sheet, &[side.name(), award.name]);
                measures.add(measure, move |game| Some(game.state::<Self>().points[side][number]));
            }
            let total = Measure::amount(&format!("{side}_experience"), sheet, &[side.name(), "total"]);
            measures.add(total, move |game| Some(game.state::<Self>().points[side].iter().sum()));
        }
    }
}

/// The bonus for facing a warband whose rating is higher by `gap`.
fn underdog_bonus(gap: u32) -> u32 {
    [50, 75, 100, 150, 300].into_iter().filter(|&step| gap > step).count() as u32
}

/// The dead earn nothing, and a group earns for what any living member did.
fn award(referee: &mut Referee, side: Side) {
    let game = &referee.game;
    let (awards, mut living) = (&game.scenario.registry.awards, game.pairing.roster(side) - game.dead - game.absent());
    while let Some(first) = living.first() {
        let (warrior, members) = (referee.game.warrior(first), referee.game.group_of(first, living));
        living -= members;
        if warrior.is(Trait::NoExperience) || warrior.is(Trait::Animal) {
            continue;
        }
        let group = Group { first, members, is_hero: warrior.is_hero() };
        for (number, award) in awards.iter().enumerate() {
            let points = u32::from(award.points) * (award.times)(&referee.game, group);
            if points > 0 {
                referee.game.state_mut::<Experience>().points[side][number] += points;
                referee.announce(Awarded { model: first, award: award.name, points });
            }
        }
    }
}

/// A henchman stands for his group.
#[derive(Clone, Copy, Debug)]
pub struct Awarded {
    pub model: ModelId,
    pub award: &'static str,
    pub points: u32,
}

impl RuleEvent for Awarded {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("experience", json!({ "model": id(game, self.model), "rule": self.award, "points": self.points }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        let heading = format!("The {}'s experience, {}", self.model.side(), self.award.replace('_', " "));
        narrator.aftermath(&heading, format!("{} +{}", name(game, self.model), self.points));
    }
}
