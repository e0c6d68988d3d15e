//! The knobs of this crate, and each side's warband with its handicaps.

use watchsim_settings::{Faults, Knob, Schema, Section, Settings, Unit};
use watchsim_tabletop::{MAX_MODELS, Side};

use super::gear::GearKnobs;
use super::legality;
use super::recruit::Recruit;
use crate::{HouseRules, Rank, Stat, StatChanges, Trait, Warband, Warrior};

/// Declares `rules.*` and `gear.NAME.*`: all that a warband or a duel needs.
pub fn declare_rules(schema: &mut Schema) {
    HouseRules::declare(schema, "rules");
    GearKnobs::declare(schema, "gear.*");
    schema.prelude("gear");
}

/// Declares `rules.*`, `gear.NAME.*`, and each side's `warband`, `extra_models`, `extra_gold` and `bonus.*`.
pub fn declare(schema: &mut Schema) {
    declare_rules(schema);
    for side in Side::BOTH.map(Side::name) {
        let meaning = "The side's warband: a bundled name or a file.";
        schema.knob(side, "warband", meaning, "reikland".to_owned(), Knob::player().file("warbands"));
        let meaning = "A handicap: so many more of the warband's commonest henchman, or so many fewer of its last.";
        let knob = Knob::player().unit(Unit::Models).range(-63.0, 63.0).explore(-3.0, 3.0).step(1.0);
        schema.knob(side, "extra_models", meaning, 0_i8, knob);
        let meaning = "A handicap, spent on more of the warband's own henchmen, as far as its list allows.";
        let knob = Knob::rule().unit(Unit::Gold).range(0.0, 5000.0).explore(0.0, 150.0).step(50.0);
        schema.knob(
            side,
            "extra_gold",
            meaning,
            0_u16,
            knob.worded("The {side} has {} extra gold crowns to spend on henchmen."),
        );
        for stat in Stat::ALL {
            let meaning = format!("A handicap: added to the {} of every warrior of the side.", stat.heading());
            let knob = Knob::player().unit(Unit::Pips).range(-9.0, 9.0).explore(-1.0, 1.0).step(1.0);
            schema.knob(&format!("{side}.bonus"), stat.key(), &meaning, 0_i8, knob);
        }
    }
}

impl Warband {
    /// The same warband with the `extra_models`, `extra_gold` and `bonus` of `side`.
    pub fn handicapped(mut self, settings: &Settings, side: Side) -> Result<Self, Faults> {
        let key = format!("{side}.extra_models");
        let models = self.warriors.len().saturating_add_signed(settings.get::<i8>(&key).into());
        if !(1..=MAX_MODELS).contains(&models) {
            let cause = format!("`{key}` leaves `{}` with {models} models", self.name);
            return Err(settings.fault(&key, cause, format!("a side has from 1 to {MAX_MODELS}")).into());
        }
        while self.warriors.len() > models {
            let expendable =
                |at: &usize| (!self.warriors[*at].is(Trait::Leader), self.warriors[*at].rank == Rank::Henchman);
            let dropped = self.warriors.remove((0..self.warriors.len()).max_by_key(expendable).unwrap_or(0));
            self.cost = self.cost.saturating_sub(dropped.cost);
        }
        while self.warriors.len() < models {
            self.add_another(self.most_typical(|_| true).expect("a warband has warriors"));
        }
        self.spend(settings, &format!("{side}.extra_gold"));

        let mut bonus = StatChanges::default();
        for stat in Stat::ALL {
            bonus[stat] = settings.get(&format!("{side}.bonus.{}", stat.key()));
        }
        if bonus != StatChanges::default() {
            self.warriors.iter_mut().for_each(|warrior| *warrior = warrior.with_changes(bonus));
        }
        Ok(self)
    }

    /// Takes in models that a scenario adds. They earn no experience, and add nothing to the cost or the rating.
    pub fn take_in(&mut self, extras: &Self) {
        let first_group = self.warriors.iter().map(|it| it.group.saturating_add(1)).max().unwrap_or(0);
        for extra in &extras.warriors {
            let (group, traits) = (first_group.saturating_add(extra.group), extra.traits.with(Trait::NoExperience));
            self.warriors.push(Warrior { group, traits, rating: 0, ..extra.clone() });
        }
        for spell in &extras.spells {
            if self.spells.iter().all(|known| known.name != spell.name) {
                self.spells.push(spell.clone());
            }
        }
        self.summons = self.summons.take().or_else(|| extras.summons.clone());
    }

    /// Buys one henchman at a time, each the most typical that the gold left and the list allow.
    fn spend(&mut self, settings: &Settings, key: &str) {
        let gold = u32::from(settings.get::<u16>(key));
        let is_for_hire = |warrior: &Warrior| warrior.rank == Rank::Henchman && warrior.cost > 0;
        let mut left = gold;
        while self.warriors.len() < self.most_models.min(MAX_MODELS)
            && let Some(model) = self
                .most_typical(|it| is_for_hire(it) && it.cost <= left && legality::may_have_another(it, &self.warriors))
        {
            left -= self.warriors[model].cost;
            self.add_another(model);
        }
        if left > 0 && (left == gold || self.warriors.iter().any(|it| is_for_hire(it) && it.cost <= left)) {
            let cause = format!("`{}` has no henchman to spend {left} of its {gold} extra gold crowns on", self.name);
            self.warnings.push(settings.fault(key, cause, "give less, or use `extra_models`, which keeps to no list"));
        }
    }

    /// The place of a warrior of the largest group of henchmen who are not animals, or of whatever group there is.
    fn most_typical(&self, is_eligible: impl Fn(&Warrior) -> bool) -> Option<usize> {
        let typical = |&(_, warrior): &(usize, &Warrior)| {
            let group = self.warriors.iter().filter(|other| other.group == warrior.group).count();
            (warrior.rank == Rank::Henchman, !warrior.is(Trait::Animal), group, std::cmp::Reverse(warrior.cost))
        };
        self.warriors.iter().enumerate().filter(|it| is_eligible(it.1)).max_by_key(typical).map(|(place, _)| place)
    }

    fn add_another(&mut self, like: usize) {
        let model = &self.warriors[like];
        let mut names = (1..).map(|number| format!("Extra {} {number}", model.labels.unit));
        let name = names.find(|name| self.warriors.iter().all(|other| other.name() != name)).unwrap_or_default();
        let extra = Recruit { name, leader: false, ..(*model.recruit).clone() }.resolve();
        self.cost = self.cost.saturating_add(extra.cost);
        self.warriors.push(extra);
    }
}
