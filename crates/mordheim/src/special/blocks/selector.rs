//! Which models a block is about.

use std::sync::OnceLock;

use watchsim_settings::{Faults, Knob, Schema, Section, Settings, choice, knobs, same_name, suggest};
use watchsim_tabletop::{ModelId, ModelSet, Side};
use watchsim_warriors::{Rank, State, Trait, Traits};

use super::objects;
use super::reader::Reader;
use crate::{Game, Pairing, Region, Scenario};

choice! {
    /// Whose models.
    pub enum Party {
        Attacker = "attacker",
        Defender = "defender",
        /// The two sides'.
        Both = "both",
        /// Those whose turn it is.
        Active = "active",
        /// The side whose turn it is not.
        Inactive = "inactive",
        Neutral = "neutral",
        /// The two sides' and the neutrals.
        All = "all",
    }

    /// How a model is faring.
    pub enum ModelState {
        /// Neither knocked down nor stunned.
        Standing = "standing",
        /// Standing, and not fleeing.
        Steady = "steady",
        /// Steady, and not in combat.
        Free = "free",
        Engaged = "engaged",
        Fleeing = "fleeing",
        Hidden = "hidden",
        /// It has lost a Wound.
        Hurt = "hurt",
        /// Knocked down or stunned.
        Fallen = "fallen",
        KnockedDown = "knocked-down",
        Stunned = "stunned",
    }
}

knobs! {
    /// A model is selected if it fits every key that is given.
    pub struct SelectorKnobs {
        /// Whose models. With none, those that the block is usually about.
        side: Option<Party> = None => Knob::harness()
            .worded("{role} are {the attacker's|the defender's|of either side|of the side whose turn it is|of the \
                side whose turn it is not|neutrals|of either side, or neutrals}."),
        /// Only those of one of these tables of `[models]`, or with one of these names or types.
        name: Vec<String> = Vec::new() => Knob::harness()
            .worded("{role} must be the {}."),
        /// Only those of that rank.
        rank: Option<Rank> = None => Knob::harness()
            .worded("{role} must be {Heroes|henchmen|Hired Swords}."),
        /// Only a leader or, if false, all but the leaders.
        leader: Option<bool> = None => Knob::harness()
            .worded("{role} must {be|not be} leaders."),
        /// Only those with one of these traits, such as `undead` or `large`.
        r#trait: Vec<String> = Vec::new() => Knob::harness()
            .worded("{role} must have the trait “{}”."),
        /// Only those with none of these traits, such as `animal`.
        without: Vec<String> = Vec::new() => Knob::harness()
            .worded("{role} must not have the trait “{}”."),
        /// Only those who are faring so.
        state: Option<ModelState> = None => Knob::harness()
            .worded("{role} must be {standing|standing, and not fleeing|standing, and neither fleeing nor in \
                combat|in combat|fleeing|hidden|short of a Wound|knocked down or stunned|knocked down|stunned}."),
        /// Only those in that zone.
        r#in: Option<String> = None => Knob::harness()
            .worded("{role} must be in the {}."),
        /// Only those who carry one of those objects.
        carrying: Option<String> = None => Knob::harness()
            .worded("{role} must be carrying the {}."),
    }
}

/// `role` begins each of its sentences on a scenario sheet.
pub(super) fn declare(schema: &mut Schema, table: &str, role: &'static str) {
    SelectorKnobs::declare(schema, table);
    schema.role(table, role);
}

#[derive(Clone, Debug, Default)]
pub(super) struct Selector {
    /// Its table, if any key of it is given.
    pub key: Option<String>,
    pub party: Option<Party>,
    tables: Vec<usize>,
    names: Vec<String>,
    rank: Option<Rank>,
    leader: Option<bool>,
    with: Traits,
    without: Traits,
    pub state: Option<ModelState>,
    pub region: Option<Region>,
    carrying: Option<usize>,
    /// For each pairing, those who fit the keys that no game can change.
    fitting: [OnceLock<ModelSet>; 2],
}

impl Selector {
    pub(super) fn read(reader: &mut Reader, table: &str) -> Self {
        let (knobs, key) = (SelectorKnobs::read(reader.settings, table), |key: &str| format!("{table}.{key}"));
        if knobs == SelectorKnobs::default() {
            return Self::default();
        }
        let mut traits = |own: &str, names: &[String]| -> Traits {
            let find = |name: &String| {
                let found = Trait::ALL.iter().copied().find(|it| same_name(&it.name(), name));
                let remedy = || suggest(name, Trait::ALL.iter().map(|it| it.name()));
                found.or_else(|| reader.refuse(&key(own), format!("no trait is named `{name}`"), remedy()))
            };
            names.iter().filter_map(find).collect()
        };
        let (with, without) = (traits("trait", &knobs.r#trait), traits("without", &knobs.without));
        let carrying = knobs.carrying.as_ref().and_then(|it| reader.find(|it| &it.objects, &key("carrying"), Some(it)));
        Self {
            key: Some(table.to_owned()),
            party: knobs.side,
            tables: knobs.name.iter().filter_map(|name| reader.models.position(name)).collect(),
            names: knobs.name.into_iter().filter(|name| reader.models.position(name).is_none()).collect(),
            region: knobs.r#in.and_then(|name| reader.region(&key("in"), &name)),
            rank: knobs.rank,
            leader: knobs.leader,
            state: knobs.state,
            with,
            without,
            carrying,
            fitting: Default::default(),
        }
    }

    pub(super) fn without(traits: &[Trait]) -> Self {
        Self { without: Traits::of(traits), ..Self::default() }
    }

    pub(super) fn leader() -> Self {
        Self { leader: Some(true), ..Self::default() }
    }

    #[must_use]
    pub(super) fn while_they_are(self, state: ModelState) -> Self {
        Self { state: Some(state), ..self }
    }

    /// Whether it picks out particular models, whose fall would matter more than another's.
    pub(super) fn is_particular(&self) -> bool {
        self.leader == Some(true) || self.tables.len() + self.names.len() > 0 || self.with != Traits::NONE
    }

    /// All that it could ever select in a pairing. `usual` are those that the block is about if no side is named.
    #[inline]
    pub(super) fn candidates(&self, pairing: &Pairing, usual: ModelSet) -> ModelSet {
        let party = match self.party {
            None if self.tables.is_empty() => usual,
            None | Some(Party::All | Party::Active) => ModelSet::SIDES | ModelSet::NEUTRALS,
            Some(Party::Attacker) => ModelSet::SIDES.of(Side::Attacker),
            Some(Party::Defender) => ModelSet::SIDES.of(Side::Defender),
            Some(Party::Both | Party::Inactive) => ModelSet::SIDES,
            Some(Party::Neutral) => ModelSet::NEUTRALS,
        };
        party & *self.fitting[pairing.number].get_or_init(|| self.fitting(pairing))
    }

    fn fitting(&self, pairing: &Pairing) -> ModelSet {
        let listed = self.tables.iter().fold(ModelSet::EMPTY, |all, &table| all | pairing.extras[table]);
        let fits = |model: ModelId| {
            let warrior = pairing.warrior(pairing.starting_kit(model));
            let is_named = listed.contains(model) || self.names.iter().any(|name| warrior.is_called(name));
            (is_named || self.tables.len() + self.names.len() == 0)
                && self.rank.is_none_or(|rank| rank == warrior.rank)
                && self.leader.is_none_or(|leads| leads == warrior.is(Trait::Leader))
                && (self.with == Traits::NONE || warrior.traits.intersects(self.with))
                && !warrior.traits.intersects(self.without)
        };
        (pairing.everyone() | pairing.summoned | pairing.neutrals).filter(fits)
    }

    /// Those that it selects now, on the table or not.
    #[inline]
    pub(super) fn select(&self, game: &Game, usual: ModelSet) -> ModelSet {
        let mut models = self.candidates(game.pairing, usual);
        match self.party {
            Some(Party::Active) => models &= game.acting(),
            Some(Party::Inactive) => models -= game.acting(),
            _ => {}
        }
        if let Some(state) = self.state {
            models = state.among(game, models);
        }
        if let Some(object) = self.carrying {
            models &= objects::carriers(game, object);
        }
        self.region.as_ref().map_or(models, |region| region.among(game, models))
    }

    /// Refuses a name that nobody has. Another warband may have it, so the fault is only this pairing's.
    pub(super) fn check(&self, scenario: &Scenario, settings: &Settings, faults: &mut Faults) {
        for name in &self.names {
            let warriors = || scenario.pairings.iter().flat_map(|it| it.kits().map(|kit| it.warrior(kit)));
            if !warriors().any(|warrior| warrior.is_called(name)) {
                let mut known = settings.tables("models");
                known.extend(warriors().map(|it| it.labels.unit.clone()));
                known.sort();
                known.dedup();
                let key = format!("{}.name", self.key.as_deref().unwrap_or_default());
                faults.push(settings.fault(&key, format!("no model is called `{name}`"), suggest(name, known)));
            }
        }
    }
}

impl ModelState {
    fn among(self, game: &Game, models: ModelSet) -> ModelSet {
        let models = models & game.on_table();
        match self {
            Self::Standing => models & game.standing,
            Self::Steady => models & game.steady(),
            Self::Free => models & (game.steady() - game.engaged),
            Self::Engaged => models & game.engaged,
            Self::Fleeing => models & game.fleeing,
            Self::Hidden => models & game.hidden,
            Self::Hurt => models.filter(|model| game.body(model).wounds < game.warrior(model).profile.w),
            Self::Fallen => models - game.standing,
            Self::KnockedDown => models.filter(|model| game.body(model).state == State::KnockedDown),
            Self::Stunned => models.filter(|model| game.body(model).state == State::Stunned),
        }
    }
}
