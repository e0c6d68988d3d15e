//! The wyrdstone and gold that the rulebook's scenarios award. They never change who wins.

use serde_json::{Value, json};
use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{BySide, PieceId, Roll, Sheet, Side, TerrainPlan};

use crate::rules::buildings;
use crate::special::blocks::objects;
use crate::{Game, Measures, Moment, Narrator, Purpose, Referee, RuleEvent, Scenario, SpecialRule, enabled};

const DICE: Purpose = Purpose::named("loot");

choice! {
    /// Where loot comes from.
    pub enum Source {
        /// Each side brings shards. It loses one for each of its Heroes out of action, and takes one for each of the
        /// enemy's, up to what he brought ("Chance Encounter").
        Carried = "carried",
        /// A shard for each Hero inside the piece to be captured ("Defend the Find").
        Capture = "capture",
        /// A shard for each token carried ("Wyrdstone Hunt").
        Tokens = "tokens",
        /// The winner rolls for what is in the chest ("Hidden Treasure").
        Chest = "chest",
    }
}

knobs! {
    /// What the sides take home.
    struct LootKnobs {
        /// Whether there is wyrdstone or treasure to be had.
        enabled: bool = false => Knob::rule(),
        /// Where it comes from.
        from: Source = Source::Carried => Knob::harness()
            .worded("{Each side loses a shard for each of its Heroes out of action, and takes one for each of the \
                enemy's, up to what he brought|Each Hero inside the piece takes a shard|Each token carried is a \
                shard|The winner rolls for what is in the chest}."),
        /// How many shards each side brings.
        carried: DiceExpr = DiceExpr::new(1, 3, 0) => Knob::rule().explore(1.0, 4.0).only_if("from", &["carried"])
            .worded("Each side brings {} shards."),
        /// The most shards that a side can take from the piece.
        most: u8 = 3 => Knob::rule().unit(Unit::Count).range(0.0, 64.0).explore(0.0, 6.0).step(1.0)
            .only_if("from", &["capture"])
            .worded("A side takes at most {} {shard/shards}."),
    }
}

#[derive(Debug)]
pub struct Loot {
    knobs: LootKnobs,
    /// The piece to be captured, if the loot is there.
    find: Option<PieceId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Haul {
    pub shards: u32,
    /// Gold crowns, with gems at 10 each.
    pub gold: u32,
    pub sword: bool,
    pub light_armour: bool,
}

impl Haul {
    fn of_shards(shards: usize) -> Self {
        Self { shards: shards as u32, ..Self::default() }
    }

    fn of_chest(dice: &mut impl Roll) -> Self {
        let (crowns, sword, light_armour) = (dice.total(3, 6), dice.d6().face() >= 3, dice.d6().face() >= 4);
        let [shards, gems] = [(); 2].map(|()| if dice.d6().face() >= 5 { dice.d3().into() } else { 0 });
        Self { shards, gold: crowns + 10 * gems, sword, light_armour }
    }
}

impl SpecialRule for Loot {
    type State = BySide<Haul>;

    fn declare(schema: &mut Schema) {
        LootKnobs::declare(schema, "loot");
    }

    fn read(settings: &Settings, terrain: &TerrainPlan) -> Result<Option<Self>, Faults> {
        let find =
            || terrain.named(settings, "capture.piece", &settings.get::<String>("capture.piece")).ok().map(|it| it.id);
        Ok(enabled(settings, "loot").map(|knobs| Self { knobs, find: find() }))
    }

    fn check(&self, _: &Scenario, settings: &Settings) -> Result<(), Faults> {
        if self.knobs.from == Source::Carried || settings.field(self.knobs.from.name(), "enabled") {
            return Ok(());
        }
        let cause = format!("the loot comes from `{0}`, but `{0}.enabled` is false", self.knobs.from);
        Err(settings.fault("loot.from", cause, "enable that rule, or set `loot.enabled` to false").into())
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        if let Moment::Aftermath = moment {
            self.share_out(referee);
        }
    }

    fn measures(&self, _: &Scenario, measures: &mut Measures) {
        let sheet = Sheet { stem: "loot", title: "Loot", label_columns: &["side", "kind"] };
        for side in Side::BOTH {
            measures.count(sheet, side, "shards", move |game| game.state::<Self>()[side].shards);
            if self.knobs.from == Source::Chest {
                measures.count(sheet, side, "gold", move |game| game.state::<Self>()[side].gold);
            }
        }
    }
}

impl Loot {
    fn share_out(&self, referee: &mut Referee) {
        let game = &referee.game;
        let (heroes, mut dice) = (game.pairing.heroes, referee.dice.for_game(DICE));
        let brought = BySide::from_fn(|_| dice.throw(self.knobs.carried).max(0) as usize);
        let fallen = |side| (game.out_of_action & heroes).of(side).len();
        let hauls = BySide::from_fn(|side| match (self.knobs.from, self.find) {
            (Source::Carried, _) => {
                Haul::of_shards(brought[side].saturating_sub(fallen(side)) + fallen(!side).min(brought[!side]))
            }
            (Source::Capture, Some(piece)) => {
                let inside = buildings::inside(game, piece, (game.on_table() & heroes).of(side));
                Haul::of_shards(inside.len().min(self.knobs.most.into()))
            }
            (Source::Tokens, _) => Haul::of_shards(objects::held_of(game, "tokens", side)),
            (Source::Chest, _) if game.winner() == Some(side) => Haul::of_chest(&mut dice),
            _ => Haul::default(),
        });
        *referee.game.state_mut::<Self>() = hauls;
        for side in Side::BOTH.into_iter().filter(|&side| hauls[side] != Haul::default()) {
            referee.announce(Looted { side, haul: hauls[side] });
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Looted {
    pub side: Side,
    pub haul: Haul,
}

impl RuleEvent for Looted {
    fn fields(&self, _: &Game) -> (&'static str, Value) {
        let (side, Haul { shards, gold, sword, light_armour }) = (self.side, self.haul);
        (
            "loot",
            json!({ "player": side, "shards": shards, "gold": gold, "sword": sword, "light_armour": light_armour }),
        )
    }

    fn narrate(&self, _: &Game, narrator: &mut Narrator) {
        let Self { side, haul } = *self;
        let counted =
            |count: u32, noun| (count > 0).then(|| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        let gear = [(haul.sword, "a sword"), (haul.light_armour, "light armour")];
        let gear = gear.map(|(is_there, item)| is_there.then(|| item.to_owned()));
        for item in [counted(haul.shards, "shard"), counted(haul.gold, "gold crown")].into_iter().chain(gear).flatten()
        {
            narrator.aftermath(&format!("The {side}'s loot"), item);
        }
    }
}
