//! What a victory condition or an award counts.

use watchsim_settings::{Knob, Schema, Section, choice, knobs};
use watchsim_tabletop::{ModelId, ModelSet, Side};

use crate::region::Site;
use crate::special::blocks::reader::{Reader, only_if};
use crate::special::blocks::selector::{self, Party, Selector};
use crate::special::blocks::{Blocks, actions, events, objects};
use crate::{Game, Region};

choice! {
    /// What is counted for a side.
    pub enum Counted {
        /// Only the `if` and the time matter.
        Nothing = "nothing",
        /// Objects that it has delivered.
        Delivered = "delivered",
        /// Objects that it carries or has delivered.
        Held = "held",
        /// Enemies out of action, or neutrals that it has put out of action.
        OutOfAction = "out-of-action",
        /// Its models that have left by an exit.
        Escaped = "escaped",
        /// Its models that stand in a zone.
        InZone = "in-zone",
        /// Times that it has done an action.
        Actions = "actions",
        /// The shapes or pieces of a zone in which it has a standing model and the enemy has nobody.
        ZonesHeld = "zones-held",
        /// Its models that an event has wounded and that are not out of action.
        WoundedBy = "wounded-by",
    }
}

knobs! {
    struct CountKnobs {
        /// What is counted.
        count: Counted = Counted::Nothing => Knob::harness()
            .worded("{role} {.needs} {-|“{.of}” delivered|“{.of}” carried or delivered|enemies out of action, or \
                neutrals by his own hand|models off the table by an exit|models standing in the {.zone}|successes at \
                “{.of}”|parts of the {.zone} to himself|models wounded by “{.of}” and still in action}."),
        /// The objects, the action or the event.
        of: Option<String> = None => Knob::harness().only_if("count", &["delivered", "held", "actions", "wounded-by"])
            .phrased("count", "{}"),
        /// The zone.
        zone: Option<String> = None => Knob::harness().only_if("count", &["in-zone", "zones-held"])
            .phrased("count", "{}"),
        /// Whether one who has fled off the table counts as out of action.
        fled_count: bool = true => Knob::reading().only_if("count", &["out-of-action"])
            .worded("{|One who has fled off the table does not count.}"),
        /// Whether an enemy who is knocked down or stunned still denies a place.
        fallen_deny: bool = true => Knob::reading().only_if("count", &["zones-held"])
            .worded("{|An enemy who is down does not deny a place.}"),
    }
}

pub(in crate::special::blocks) fn declare(schema: &mut Schema, table: &str, role: &'static str) {
    CountKnobs::declare(schema, table);
    schema.role(&format!("{table}.count"), role);
    selector::declare(schema, &format!("{table}.who"), "Those who count");
    only_if(
        schema,
        &format!("{table}.who"),
        "../count",
        &["out-of-action", "escaped", "in-zone", "zones-held", "wounded-by"],
    );
}

#[derive(Clone, Debug, Default)]
pub(in crate::special::blocks) struct Count {
    pub what: What,
    pub who: Selector,
}

#[derive(Clone, Debug, Default)]
pub(in crate::special::blocks) enum What {
    #[default]
    Nothing,
    Delivered(usize),
    Held(usize),
    Out {
        fled_count: bool,
    },
    Escaped,
    In(Region),
    Actions(usize),
    ZonesHeld {
        region: Region,
        fallen_deny: bool,
    },
    WoundedBy(usize),
}

impl Count {
    pub(in crate::special::blocks) fn read(reader: &mut Reader, table: &str) -> Option<Self> {
        let knobs = CountKnobs::read(reader.settings, table);
        let (of, key) = (knobs.of.as_ref(), |key: &str| format!("{table}.{key}"));
        let who = Selector::read(reader, &key("who"));
        let mut place = || {
            let name = reader.needed(&key("zone"), knobs.zone.as_ref(), "a zone")?;
            reader.place(&key("zone"), name)
        };
        let what = match knobs.count {
            Counted::Nothing => What::Nothing,
            Counted::OutOfAction => What::Out { fled_count: knobs.fled_count },
            Counted::Escaped => What::Escaped,
            Counted::InZone => What::In(place()?),
            Counted::ZonesHeld => What::ZonesHeld { region: place()?, fallen_deny: knobs.fallen_deny },
            Counted::Delivered => What::Delivered(reader.find(|it| &it.objects, &key("of"), of)?),
            Counted::Held => What::Held(reader.find(|it| &it.objects, &key("of"), of)?),
            Counted::Actions => What::Actions(reader.find(|it| &it.actions, &key("of"), of)?),
            Counted::WoundedBy => What::WoundedBy(reader.find(|it| &it.events, &key("of"), of)?),
        };
        Some(Self { what, who })
    }

    pub(in crate::special::blocks) fn is_nothing(&self) -> bool {
        matches!(self.what, What::Nothing)
    }

    /// The models that it is about, unless its selector names a side or a table of models.
    #[inline]
    pub(super) fn usual(&self, side: Side) -> ModelSet {
        ModelSet::SIDES.of(if matches!(self.what, What::Out { .. }) { !side } else { side })
    }

    /// Every model that could count for the side, wherever it is now.
    #[inline]
    pub(in crate::special::blocks) fn candidates(&self, game: &Game, side: Side) -> ModelSet {
        let models = self.who.candidates(game.pairing, self.usual(side)) - game.pairing.summoned;
        // A table of guests that both sides have is still counted side by side.
        if self.who.party.is_none() { models & (self.usual(side) | ModelSet::NEUTRALS) } else { models }
    }

    /// Those of them who have come into the game, or will.
    #[inline]
    pub(super) fn present(&self, game: &Game, side: Side) -> ModelSet {
        self.candidates(game, side) - game.absent()
    }

    /// Those of them who count now.
    #[inline]
    pub(super) fn models(&self, game: &Game, side: Side) -> ModelSet {
        let selected = |usual| self.who.select(game, usual) & self.candidates(game, side);
        match self.what {
            What::Out { fled_count } => {
                let lost = self.candidates(game, side) & if fled_count { game.lost() } else { game.out_of_action };
                let is_its_doing =
                    |model: ModelId| game.models[model].felled_by.is_some_and(|by| by.owner() == Some(side));
                let is_anybodys = self.who.party == Some(Party::Neutral) || (lost & ModelSet::NEUTRALS).any();
                if is_anybodys { lost.filter(|model| !model.is_neutral() || is_its_doing(model)) } else { lost }
            }
            What::Escaped => self.candidates(game, side) & game.escaped,
            What::In(ref region) if self.who.state.is_some() => region.among(game, selected(self.usual(side))),
            What::In(ref region) => region.among(game, selected(self.usual(side)) & game.steady()),
            What::WoundedBy(event) => {
                (self.candidates(game, side) & events::wounded_by(game, event)) - game.out_of_action
            }
            _ => ModelSet::EMPTY,
        }
    }

    fn holds(&self, game: &Game, side: Side, site: Site) -> bool {
        let What::ZonesHeld { ref region, fallen_deny } = self.what else { return false };
        let inside = region.at_site(game, site, if fallen_deny { game.on_table() } else { game.standing });
        (inside & game.standing & self.who.select(game, self.usual(side))).of(side).any()
            && (inside & game.enemies_of(side)).is_empty()
    }

    #[inline]
    pub(in crate::special::blocks) fn value(&self, game: &Game, side: Side) -> usize {
        match self.what {
            What::Delivered(object) => objects::delivered(game, object, side),
            What::Held(object) => objects::held(game, object, side),
            What::Actions(action) => actions::doers(game, action).iter().filter(|it| it.owner() == Some(side)).count(),
            What::ZonesHeld { ref region, .. } => {
                region.sites(game).filter(|&site| self.holds(game, side, site)).count()
            }
            _ => self.models(game, side).len(),
        }
    }

    /// How many there are in all, of which a share may be needed.
    #[inline]
    pub(super) fn total(&self, blocks: &Blocks, game: &Game, side: Side) -> usize {
        match self.what {
            What::Delivered(object) | What::Held(object) => objects::in_play(blocks, game, object),
            What::Actions(action) => actions::most_times(blocks, game, action),
            What::ZonesHeld { ref region, .. } => region.sites(game).count(),
            _ => self.present(game, side).len(),
        }
    }

    /// How many count or may yet do so.
    pub(super) fn remaining(&self, blocks: &Blocks, game: &Game, side: Side) -> usize {
        let about = self.present(game, side) & (game.on_table() | game.in_reserve);
        match self.what {
            What::Delivered(object) => self.value(game, side) + objects::undelivered(game, object),
            What::Held(object) => self.total(blocks, game, side) - objects::delivered(game, object, !side),
            What::Actions(action) => self.value(game, side) + actions::still_to_do(blocks, game, action),
            What::Escaped | What::Out { .. } | What::WoundedBy(_) => (self.models(game, side) | about).len(),
            What::In(_) => about.len(),
            What::Nothing | What::ZonesHeld { .. } => self.total(blocks, game, side),
        }
    }

    /// How much of its side's count is the doing of `model`. What is nobody's doing is the leader's.
    pub(in crate::special::blocks) fn credit(&self, game: &Game, model: ModelId) -> usize {
        let side = model.side();
        let is_leader = usize::from(game.pairing.leader(side) == Some(model));
        match self.what {
            What::Nothing => is_leader,
            What::ZonesHeld { .. } => is_leader * self.value(game, side),
            What::Delivered(object) => objects::borne_by(game, object, model, true),
            What::Held(object) => objects::borne_by(game, object, model, false),
            What::Actions(action) => actions::doers(game, action).iter().filter(|&&it| it == model).count(),
            What::Out { .. } => self.models(game, side).filter(|it| game.models[it].felled_by == Some(model)).len(),
            What::Escaped | What::In(_) | What::WoundedBy(_) => self.models(game, side).contains(model).into(),
        }
    }
}
