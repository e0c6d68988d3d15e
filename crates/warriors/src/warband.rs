//! A warband, ready to play.

use serde_json::{Value, json};
use watchsim_settings::Fault;

use crate::{Spell, Trait, Warrior};

#[derive(Clone, Debug)]
pub struct Warband {
    /// Its file's name, without folders or extension.
    pub name: String,
    pub title: String,
    /// The title of the list that it was chosen from.
    pub list: String,
    pub evil: bool,
    /// From 1 to [`watchsim_tabletop::MAX_MODELS`], of whom exactly one is the leader.
    pub warriors: Vec<Warrior>,
    /// How many its list lets it field, with the Hired Swords that it has.
    pub most_models: usize,
    /// The spells that its casters know or may roll.
    pub spells: Vec<Spell>,
    /// The kind of warrior that one of those summons.
    pub summons: Option<Warrior>,
    /// In gold crowns, what is not simulated included.
    pub cost: u32,
    /// The models, gear and rules of its roster that play no part in a game.
    pub not_simulated: Vec<String>,
    /// The places in a player's roster that were not understood.
    pub unread: Vec<String>,
    /// Where it breaks its list.
    pub warnings: Vec<Fault>,
}

impl Warband {
    /// The leader's place among the warriors.
    pub fn leader(&self) -> usize {
        self.warriors.iter().position(|warrior| warrior.is(Trait::Leader)).expect("a warband has a leader")
    }

    pub fn heroes(&self) -> usize {
        self.warriors.iter().filter(|warrior| warrior.is_hero()).count()
    }

    pub fn rating(&self) -> u32 {
        self.warriors.iter().map(|warrior| warrior.rating).sum()
    }

    /// Its contents, for a manifest or a check.
    pub fn to_json(&self) -> Value {
        json!({
            "name": self.name,
            "title": self.title,
            "list": self.list,
            "evil": self.evil,
            "models": self.warriors.len(),
            "heroes": self.heroes(),
            "cost": self.cost,
            "rating": self.rating(),
            "not_simulated": self.not_simulated,
            "warriors": self.warriors.iter().map(Warrior::to_json).collect::<Vec<_>>(),
            "unread": self.unread,
        })
    }
}

impl Warrior {
    pub fn to_json(&self) -> Value {
        json!({
            "name": self.labels.name,
            "type": self.labels.unit,
            "rank": self.rank,
            "leader": self.is(Trait::Leader),
            "group": self.group,
            "profile": self.profile,
            "experience": self.experience,
            "cost": self.cost,
            "gear": self.labels.gear,
            "abilities": self.labels.abilities,
            "magic": self.magic.as_deref(),
        })
    }
}
