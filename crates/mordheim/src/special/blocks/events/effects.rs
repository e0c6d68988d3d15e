//! What an event does. An event with several effects has them in the order of [`Effect`].

use watchsim_settings::{DiceExpr, choice};
use watchsim_tabletop::{COMPASS, Inches, ModelId, ModelSet, Roll, Side, Sight, Stream};
use watchsim_warriors::{Aim, Hit, Quality, Source, State, free_hit, open_fire, put_down, shoot, take_hit};

use super::effect_knobs::Hits;
use super::{Cause, EffectApplied};
use crate::rules::{compulsory_moves, fleeing, movement, rout};
use crate::special::blocks::models::{self, Arrival};
use crate::special::blocks::modifiers::{self, Duration, Modify};
use crate::special::blocks::objects::Whereabouts;
use crate::special::blocks::{Blocks, objects, state_mut, victory};
use crate::special::reserve;
use crate::{Ending, Game, Moment, Referee, Region, Sniper};

choice! {
    /// A move that no player steers.
    pub enum Movement {
        /// Straight on in a random direction, in place of its own move. One who is down or in combat does not.
        Wander = "wander",
        /// For the nearest table edge, until it rallies. Those who fight it each get a free hit.
        Flee = "flee",
    }

    /// What a model is left as.
    pub enum Fate { KnockedDown = "knocked-down", Stunned = "stunned", OutOfAction = "out-of-action" }

    /// A side that an event is aimed at.
    pub enum Target {
        Attacker = "attacker",
        Defender = "defender",
        /// That of the models that the event is about, or else the side whose turn it is.
        Theirs = "theirs",
        /// The other one.
        Enemy = "enemy",
    }

    /// Which objects an event takes away.
    pub enum Taken {
        /// All that are not delivered.
        All = "all",
        /// Those that the models it is about are carrying.
        Carried = "carried",
        /// Those that nobody carries, hidden or not.
        Loose = "loose",
        Hidden = "hidden",
    }

    /// How an event ends the game.
    pub enum End {
        Attacker = "attacker",
        Defender = "defender",
        /// The side of the models that the event is about wins, or else the side whose turn it is.
        Theirs = "theirs",
        /// The other side wins.
        Enemy = "enemy",
        Draw = "draw",
        /// The victory conditions that are checked at the game's end decide. If none does, it is a draw.
        Count = "count",
    }
}

#[derive(Debug)]
pub(super) enum Effect {
    Flag { bit: u64, is_set: bool },
    Modify(Modify, Duration),
    Hit(Hits),
    Shoot { by: usize, from: Region, count: DiceExpr, into_combat: bool },
    State(Fate),
    Heal(DiceExpr),
    Move(Movement, DiceExpr),
    RemoveObjects(usize, Taken),
    RemoveModels,
    Place { object: usize, count: Option<DiceExpr>, region: Option<Region> },
    Arrive(Arrival),
    Rout { side: Target, may_test: bool },
    End(End),
}

impl Target {
    /// `theirs` is the side that the event is about.
    pub(super) fn side(self, theirs: Side) -> Side {
        match self {
            Self::Attacker => Side::Attacker,
            Self::Defender => Side::Defender,
            Self::Theirs => theirs,
            Self::Enemy => !theirs,
        }
    }
}

impl End {
    pub(super) fn winner(self, theirs: Side) -> Option<Side> {
        Target::ALL.iter().find(|it| it.name() == self.name()).map(|it| it.side(theirs))
    }
}

impl Effect {
    /// Such effects come after the events that follow.
    pub(super) fn ends_the_game(&self) -> bool {
        matches!(self, Self::End(_) | Self::Rout { .. })
    }

    pub(super) fn apply(&self, blocks: &Blocks, referee: &mut Referee, number: usize, about: ModelSet, cause: Cause) {
        let (event, game) = (&blocks.events[number], &referee.game);
        let (models, theirs) =
            (about & game.on_table(), cause.models.and_then(|it| it.iter().find_map(ModelId::owner)));
        let (theirs, dice) = (theirs.unwrap_or(game.active), &mut referee.dice.for_side(game.active, event.dice));
        match *self {
            _ if referee.is_over() => {}
            Self::Flag { bit, is_set } => {
                let flags = &mut state_mut(referee).flags;
                if (*flags & bit != 0) != is_set {
                    *flags ^= bit;
                    referee.announce(EffectApplied::Flag { flag: blocks.flags[bit.trailing_zeros() as usize], is_set });
                }
            }
            Self::Modify(_, lasts) => {
                // A change that is on everyone is also on those who come later.
                let models =
                    if cause.models.is_some() { models } else { ModelSet::SIDES & referee.game.pairing.everyone() };
                modifiers::impose(blocks, referee, number, lasts, models);
                referee.announce(EffectApplied::Changed { event: number, lasts, models: cause.models.map(|_| models) });
            }
            Self::Hit(ref hits) => {
                harming(referee, number, |referee| models.iter().for_each(|it| hits.deal(referee, event, it)))
            }
            Self::Shoot { by, ref from, count, into_combat } => {
                let shooter = referee.game.pairing.extras[by].first().expect("a table has a model");
                let safe = referee.game.hidden | if into_combat { ModelSet::EMPTY } else { referee.game.engaged };
                let count = dice.throw(count);
                harming(referee, number, |referee| shoot_from(referee, shooter, from, count, models - safe));
            }
            Self::State(fate) => {
                let state = [State::KnockedDown, State::Stunned, State::OutOfAction][fate as usize];
                models.iter().for_each(|model| put_down(referee, model, state, None));
                referee.game.actions.done |= models & referee.game.acting();
            }
            Self::Heal(amount) => models.iter().for_each(|model| heal(referee, model, dice.throw(amount))),
            Self::Move(how, distance) => models.iter().for_each(|model| compel(referee, model, how, distance, dice)),
            Self::RemoveObjects(object, which) => objects::remove(blocks, referee, object, |now| match now {
                Whereabouts::Carried(model) => which == Taken::All || which == Taken::Carried && about.contains(model),
                Whereabouts::Lying => matches!(which, Taken::All | Taken::Loose),
                Whereabouts::Hidden => which != Taken::Carried,
                Whereabouts::Delivered(..) | Whereabouts::Gone => false,
            }),
            Self::RemoveModels => {
                for model in models {
                    referee.game.take_off(model);
                    referee.game.removed |= model;
                    referee.announce(EffectApplied::Removed { model });
                }
                objects::drop_or_deliver(blocks, referee);
            }
            Self::Place { object, count, ref region } => {
                let game = &referee.game;
                let finder = about.first().filter(|_| cause.models.is_some() && region.is_none());
                let here = finder.map(|model| match game.steady().contains(model) {
                    true => game.position(model),
                    false => {
                        game.layout.footing_near(game.position(model).at, watchsim_tabletop::Gait::default().dry())
                    }
                });
                objects::place(blocks, referee, (object, count), region.as_ref(), here, dice);
                if let Some(finder) = finder.filter(|&it| referee.game.steady().contains(it)) {
                    objects::pick_up_at_hand(blocks, referee, finder);
                }
            }
            Self::Arrive(Arrival { who: models::Who::Reserve(side), ref regions, count, may_charge, .. })
                if regions.is_empty() =>
            {
                reserve::call(referee, side, count.map(|count| dice.throw(count).max(0) as usize), may_charge);
            }
            Self::Arrive(ref arrival) => models::bring_on(blocks, referee, arrival, cause, dice),
            Self::Rout { side, may_test: true } => rout::take_test(referee, side.side(theirs)),
            Self::Rout { side, may_test: false } => referee.end(Some(!side.side(theirs)), Ending::ROUT),
            Self::End(end) => {
                if end == End::Count {
                    victory::judge(blocks, referee, Moment::TurnLimit);
                }
                referee.end(end.winner(theirs), event.ending());
            }
        }
    }
}

fn harming(referee: &mut Referee, event: usize, harm: impl FnOnce(&mut Referee)) {
    state_mut(referee).events.harming = Some(event);
    harm(referee);
    state_mut(referee).events.harming = None;
}

impl Hits {
    fn deal(&self, referee: &mut Referee, event: &super::ScenarioEvent, model: ModelId) {
        let mut dice = referee.dice.for_model(model, event.dice);
        for _ in 0..dice.throw(self.count) {
            let strength = self.strength.map_or(1, |strength| dice.throw(strength).clamp(1, 10) as u8);
            let hit = Hit::plain(Source::Hazard, strength, None);
            if referee.game.on_table().contains(model) {
                take_hit(referee, &mut dice, model, &if self.armour_saves { hit } else { hit.with(Quality::NoSave) });
            }
        }
    }
}

/// The shot at `target` from the nearest point of `from`, if it is in sight and range.
fn aim_from(game: &Game, shooter: ModelId, from: &Region, target: ModelId) -> Option<Aim> {
    let there = game.stand(target);
    let windows = from.sites(game).map(|site| Sniper::window(game.layout, site.zone, there.position.at));
    let (wall, window) = windows
        .min_by(|one, other| one.0.distance(there.position.at).total_cmp(&other.0.distance(there.position.at)))?;
    let sight = game.layout.sight(window, there);
    let range = Inches((wall.distance(there.position.at) - there.base.radius()).max(0.0));
    let is_open = sight != Sight::Blocked && range.is_within(game.warrior(shooter).missiles[0].range);
    is_open.then_some(Aim { missile: 0, range, cover: sight == Sight::Cover, moved: false, shots: 1 })
}

fn shoot_from(referee: &mut Referee, shooter: ModelId, from: &Region, count: i32, among: ModelSet) {
    let game = &referee.game;
    let mut targets: Vec<_> =
        among.iter().filter_map(|target| Some((target, aim_from(game, shooter, from, target)?))).collect();
    targets.sort_by(|one, other| one.1.range.0.total_cmp(&other.1.range.0));
    let mut next = 0;
    for _ in 0..count {
        let is_there = |place: &usize| referee.game.on_table().contains(targets[place % targets.len()].0);
        let Some(place) = (next..next + targets.len()).find(is_there) else { return };
        let (target, aim) = targets[place % targets.len()];
        next = place + 1;
        open_fire(referee.game.warrior(shooter), &mut referee.game.models[shooter].body, 0, 1);
        referee.notify(Moment::ShotAt(target));
        shoot(referee, shooter, target, aim);
    }
}

fn heal(referee: &mut Referee, model: ModelId, amount: i32) {
    let (most, body) = (referee.game.warrior(model).profile.w, &mut referee.game.models[model].body);
    let wounds = body.wounds.saturating_add(amount.clamp(0, 10) as u8).min(most);
    if wounds > body.wounds {
        body.wounds = wounds;
        referee.announce(EffectApplied::Healed { model, wounds });
    }
}

fn compel(referee: &mut Referee, model: ModelId, how: Movement, distance: DiceExpr, dice: &mut Stream) {
    let (game, distance) = (&referee.game, Inches(dice.throw(distance).max(0) as f32));
    if !game.standing.contains(model) || how == Movement::Wander && (game.engaged | game.fleeing).contains(model) {
        return;
    }
    referee.game.actions.done |= referee.game.acting() & model;
    if how == Movement::Wander {
        referee.game.actions.moved |= model;
        compulsory_moves::wander(referee, model, COMPASS[dice.below(COMPASS.len() as u32) as usize], distance);
        return;
    }
    let foes = referee.game.foes(model) & referee.game.standing & movement::held(&referee.game);
    foes.iter().for_each(|foe| free_hit(referee, foe, model));
    if referee.game.standing.contains(model) {
        referee.game.actions.may_not_shoot |= model;
        fleeing::flee_for_the_edge(referee, model, distance);
    }
}
