//! Mordheim's sums of [`Luck`]. Each die is weighed by what it does to the [`Race`].

use watchsim_tabletop::{Luck, ModelId, Side};
use watchsim_warriors::AttackStep;

use crate::race::Race;
use crate::{Referee, Scenario};

/// The sums of the core rules. Those of the scenario's special rules follow.
#[derive(Clone, Copy)]
enum Sum {
    Shots,
    Blows,
    Wounds,
    Injuries,
    AttackerRout,
    DefenderRout,
    Tests,
    FirstTurn,
    // The race misjudges each pairing in its own way. The rest weigh the same dice otherwise, so that a regression can
    // correct it.
    HarmByLead,
    HarmByVictim,
    HarmInCombat,
    HarmByTurn,
    RoutBySlope,
}

const NAMES: [&str; Sum::RoutBySlope as usize + 1] = [
    "shots",
    "blows",
    "wounds",
    "injuries",
    "attacker's Rout tests",
    "defender's Rout tests",
    "other tests",
    "first turn",
    "harm by lead",
    "harm by victim",
    "harm in combat",
    "harm by turn",
    "Rout tests by slope",
];

impl Scenario {
    /// What each of the sums in [`Outcome::luck`](crate::Outcome::luck) is of.
    pub fn luck_sums(&self) -> Vec<&'static str> {
        NAMES.iter().chain(&self.registry.luck).copied().take(Luck::MOST_SUMS).collect()
    }
}

/// The part of the attacker's win that the dice of fights and tests gave him, with no regression to weigh the sums.
pub fn rough_luck(luck: &Luck) -> f32 {
    luck.0[..=Sum::Tests as usize].iter().sum()
}

impl Referee<'_, '_> {
    /// As it stood when the phase began or a model last fell.
    fn race(&mut self) -> Race {
        *self.race.get_or_insert_with(|| Race::of(&self.game))
    }

    /// The dice have done `target` this much more harm than they do on average.
    pub(crate) fn note_harm(&mut self, step: AttackStep, target: ModelId, harm: f32) {
        let Some(side) = target.owner() else { return };
        let game = &self.game;
        let race = self.race.get_or_insert_with(|| Race::of(game));
        let gain = harm * race.chance_lost_without(game, target);
        let sum = match step {
            AttackStep::Shot => Sum::Shots,
            AttackStep::Blow => Sum::Blows,
            AttackStep::Wound => Sum::Wounds,
            AttackStep::Injury => Sum::Injuries,
        };
        let turn = f32::from(game.turn().0);
        let weights = [
            (sum, 1.0),
            (Sum::HarmByLead, 2.0 * race.lead.chance(Side::Attacker) - 1.0),
            (Sum::HarmByVictim, if side == Side::Defender { 1.0 } else { -1.0 }),
            (Sum::HarmInCombat, f32::from(u8::from(game.engaged().contains(target)))),
            (Sum::HarmByTurn, 2.0 * turn / (turn + 6.0)),
        ];
        weights.into_iter().for_each(|(sum, weight)| self.luck.add(sum as usize, !side, gain * weight));
    }

    pub(crate) fn note_rout_test(&mut self, side: Side, surprise: f32) {
        let lead = self.race().lead;
        let sum = if side == Side::Attacker { Sum::AttackerRout } else { Sum::DefenderRout };
        self.luck.add(sum as usize, side, surprise * lead.chance(side));
        self.luck.add(Sum::RoutBySlope as usize, Side::Attacker, surprise * lead.slope());
    }

    /// Any other test that `model` would rather pass, a casting included.
    pub(crate) fn note_test(&mut self, model: ModelId, surprise: f32) {
        model.owner().into_iter().for_each(|side| self.note_luck(Sum::Tests as usize, side, 0.1 * surprise));
    }

    pub(crate) fn note_first_turn(&mut self, surprise: f32) {
        self.note_luck(Sum::FirstTurn as usize, Side::Attacker, 0.2 * surprise);
    }

    /// Adds to a sum that a special rule has registered, before the die has changed anything. `gain` is its result less
    /// its mean, times about what hangs on it: 0.3 for as much as one casualty.
    pub fn note_rules_luck(&mut self, name: &str, helped: Side, gain: f32) {
        let place = self.game.scenario.registry.luck.iter().position(|it| *it == name);
        self.note_luck(NAMES.len() + place.expect("a special rule registers its luck"), helped, gain);
    }

    fn note_luck(&mut self, sum: usize, helped: Side, gain: f32) {
        let slope = self.race().lead.slope();
        self.luck.add(sum, helped, gain * slope);
    }
}
