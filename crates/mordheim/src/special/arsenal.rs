//! The Watchtower, "Arsenal". The carrying limits apply, and the warbands' equipment lists do not.

use serde_json::{Value, json};
use watchsim_settings::{Faults, Knob, Schema, Section, Settings, Unit, knobs};
use watchsim_tabletop::{ModelId, Side, TerrainPlan};
use watchsim_warriors::Armoury;

use crate::replay::{id, name, with_article};
use crate::{Game, Gift, Gifts, Illegal, Moment, Narrator, Referee, Registry, RuleEvent, SpecialRule, enabled};

fn stock() -> Knob {
    Knob::rule().unit(Unit::Count).range(0.0, 64.0).explore(0.0, 5.0).step(1.0)
}

knobs! {
    /// Free weapons for the defenders, reserves included.
    struct ArsenalKnobs {
        /// Whether the defenders are given free weapons for the battle.
        enabled: bool = false => Knob::rule(),
        /// How many crossbows there are.
        crossbow: u8 = 3 => stock()
            .worded("The arsenal gives the defenders {} {crossbow/crossbows} for the battle."),
        /// How many hunting rifles there are.
        hunting_rifle: u8 = 1 => stock()
            .worded("The arsenal gives the defenders {} {hunting rifle/hunting rifles} for the battle."),
        /// How many long bows there are.
        long_bow: u8 = 2 => stock()
            .worded("The arsenal gives the defenders {} {long bow/long bows} for the battle."),
        /// How many halberds there are.
        halberd: u8 = 3 => stock()
            .worded("The arsenal gives the defenders {} {halberd/halberds} for the battle."),
        /// How many spears there are.
        spear: u8 = 2 => stock()
            .worded("The arsenal gives the defenders {} {spear/spears} for the battle."),
        /// How many of them one model may be given.
        per_model: u8 = 1 => Knob::rule().unit(Unit::Count).range(1.0, 2.0).step(1.0)
            .worded("A model may take {} {weapon/weapons} from the arsenal."),
    }
}

/// The names of its weapons among the gear. A player picks one by its place here.
pub const WEAPONS: [&str; 5] = ["crossbow", "hunting rifle", "long bow", "halberd", "spear"];

#[derive(Debug)]
pub struct Arsenal(Gifts);

impl SpecialRule for Arsenal {
    type State = ();

    fn declare(schema: &mut Schema) {
        ArsenalKnobs::declare(schema, "arsenal");
    }

    fn read(settings: &Settings, _: &TerrainPlan) -> Result<Option<Self>, Faults> {
        let Some(knobs) = enabled::<ArsenalKnobs>(settings, "arsenal") else { return Ok(None) };
        let armoury = Armoury::read(settings)?;
        let counts = [knobs.crossbow, knobs.hunting_rifle, knobs.long_bow, knobs.halberd, knobs.spear];
        let gift = |(name, count)| Ok(Gift { name, gear: armoury.find(name)?, count });
        let items = WEAPONS.into_iter().zip(counts).map(gift).collect::<Result<_, Faults>>()?;
        Ok(Some(Self(Gifts { side: Side::Defender, per_model: knobs.per_model, items })))
    }

    fn register(&self, registry: &mut Registry) {
        registry.gifts = Some(self.0.clone());
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        if let Moment::BeforeDeployment = moment {
            self.hand_out(referee);
        }
    }
}

impl Arsenal {
    fn hand_out(&self, referee: &mut Referee) {
        let (side, pairing) = (self.0.side, referee.game.pairing);
        let mut stock: [u8; WEAPONS.len()] = std::array::from_fn(|weapon| self.0.items[weapon].count);
        referee.game.active = side;
        while let Some((model, weapon)) = referee.players[side].arm(&referee.game, &stock) {
            let is_offered = pairing.roster(side).contains(model) && stock.get(weapon).is_some_and(|&left| left > 0);
            let Some(kit) = is_offered.then(|| pairing.armed(referee.game.kit(model), weapon)).flatten() else {
                return referee.refuse(side, None, Illegal::NotOffered);
            };
            stock[weapon] -= 1;
            referee.game.equip(model, kit);
            referee.announce(Armed { model, weapon: WEAPONS[weapon] });
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Armed {
    pub model: ModelId,
    pub weapon: &'static str,
}

impl RuleEvent for Armed {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("armed", json!({ "model": id(game, self.model), "weapon": self.weapon }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        narrator.list("From the arsenal", format!("{} takes {}", name(game, self.model), with_article(self.weapon)));
    }
}
