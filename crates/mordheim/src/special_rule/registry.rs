//! What a scenario's special rules make known before play.

use std::fmt;
use std::sync::Arc;

use watchsim_tabletop::{BySide, ModelId, ModelSet, Side, Water};
use watchsim_warriors::{Gear, Warband};

use crate::special::{Rules, for_each_rule};
use crate::{Ending, Game, SpecialRule, released};

#[derive(Debug, Default)]
pub struct Registry {
    /// The ways in which the rules can end a game.
    pub endings: Vec<Ending>,
    /// The signals that some rule can give, and those that some rule waits for.
    pub signals: Vec<Signal>,
    pub awaited: Vec<Signal>,
    pub awards: Vec<Award>,
    /// The names under which the rules [note their luck](crate::Referee::note_rules_luck).
    pub luck: Vec<&'static str>,
    /// The sides that some rule lets move a model of the enemy's.
    pub moves_enemies: BySide<bool>,
    /// With `None` a river is open ground.
    pub water: Option<Water>,
    pub gifts: Option<Gifts>,
    pub extras: Vec<Extras>,
    /// Whether some rule changes characteristics during a game.
    pub changes_profiles: bool,
    /// What the rules are given and make no use of.
    pub not_simulated: Vec<String>,
}

/// Models that a scenario adds.
#[derive(Clone, Debug)]
pub struct Extras {
    /// As many as there can be.
    pub warriors: Warband,
    /// The sides that each get them as guests. With neither they are neutrals.
    pub joins: BySide<bool>,
    /// The most that a side sets up with its own.
    pub most_set_up: usize,
    /// The side that is no enemy of these neutrals.
    pub friend: Option<Side>,
}

impl Registry {
    pub(crate) fn of(rules: &Rules) -> Self {
        let mut registry = Self::default();
        for_each_rule!(rules, rule => rule.register(&mut registry));
        let order = released::column_order();
        registry.awards.sort_by_key(|award| order(&format!("attacker_experience_{}", award.name)));
        registry
    }
}

/// A named thing that happens once in a game. One rule gives it and others wait for it, so neither knows the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(pub &'static str);

/// One thing for which experience is awarded.
#[derive(Clone)]
pub struct Award {
    pub name: &'static str,
    pub points: u8,
    /// The sides that have a column for it.
    pub measured: BySide<bool>,
    /// How many times a group earned the points in a finished game.
    pub times: Times,
}

type Times = Arc<dyn Fn(&Game, Group) -> u32 + Send + Sync>;

impl Award {
    pub fn new(
        name: &'static str,
        points: u8,
        measured: BySide<bool>,
        times: impl Fn(&Game, Group) -> u32 + Send + Sync + 'static,
    ) -> Self {
        Self { name, points, measured, times: Arc::new(times) }
    }
}

impl fmt::Debug for Award {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} experience for {}", self.points, self.name)
    }
}

/// A Hero or Hired Sword alone, or the living members of a Henchman group.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// The model that stands for the group.
    pub first: ModelId,
    pub members: ModelSet,
    /// A Hired Sword is not one: he earns experience as a Henchman does (rulebook, "Hired Swords and Experience").
    pub is_hero: bool,
}

/// Gear that a side's player may hand out before the battle.
#[derive(Clone, Debug)]
pub struct Gifts {
    pub side: Side,
    /// The most that one model may be given.
    pub per_model: u8,
    pub items: Vec<Gift>,
}

#[derive(Clone, Debug)]
pub struct Gift {
    pub name: &'static str,
    pub gear: Gear,
    /// How many there are.
    pub count: u8,
}
