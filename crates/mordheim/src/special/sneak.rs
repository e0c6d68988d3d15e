//! The Watchtower, "Sneak Attack".

use serde_json::{Value, json};
use watchsim_settings::{Faults, Knob, Schema, Section, Settings, Unit, knobs};
use watchsim_tabletop::{
    D6, Inches, ModelId, ModelSet, Path, PieceId, Position, Rect, Roll, Side, Sight, Stand, TerrainPlan, surprise,
};

use crate::replay::{inches, rounded};
use crate::rules::movement::{self, STRIDE, strides};
use crate::special::alarm::{self, Cause};
use crate::{
    Action, Game, Illegal, Moment, Move, MoveKind, Narrator, Pace, Phase, Purpose, Referee, Registry, RuleEvent,
    SpecialRule, Status, Way, Wording, Zone, enabled,
};

const DICE: Purpose = Purpose::named("sneak");
const LUCK: &str = "sneaking";
const SPOTTING_DICE: Purpose = Purpose::named("sneak spotting");

pub const SNEAK: MoveKind = MoveKind::Special(&Wording { name: "sneak", phrase: "sneaks" });

knobs! {
    /// The attackers creep up unnoticed.
    pub struct SneakKnobs {
        /// Whether the attackers may sneak. Until they are spotted the defenders may not attack or signal for help.
        enabled: bool = false => Knob::rule(),
        /// The piece that they are sneaking up on.
        piece: String = "tower".to_owned() => Knob::harness()
            .worded("The attackers sneak up on the {}: each turn they roll one D6 and may move that far, but not run \
                     or charge. Until they are spotted the defenders may not attack. Shooting or casting gives them \
                     away, and so does coming within a defender's Initiative in inches."),
        /// Added to the D6 that the warband sneaks each turn.
        bonus_inches: Inches = Inches::ZERO => Knob::rule().range(-5.0, 24.0).explore(0.0, 6.0).step(1.0)
            .worded("Add {} to the distance that the attackers sneak."),
        /// Whether each model must advance the whole distance rolled, and not just up to it.
        full_distance: bool = false => Knob::reading(),
        /// Whether a model whose whole move is concealed may move its normal distance instead.
        concealed_moves: bool = true => Knob::rule()
            .worded("{A sneaking model whose whole move is concealed may move normally instead.|A sneaking model \
                     moves no further for being concealed.}"),
        /// How many dice the defender rolls each turn. Any that matches the sneak roll spots the attackers.
        spot_dice: u8 = 1 => Knob::rule().unit(Unit::Dice).range(0.0, 100.0).explore(0.0, 4.0).step(1.0)
            .only_if("spotted_on_turn", &["none"])
            .worded("Each turn the defender rolls {} {die/dice}, and spots the attackers on a match with their sneak \
                     roll."),
        /// An attacker this near to the piece is spotted.
        tower_range: Inches = Inches(8.0) => Knob::rule().range(0.0, 120.0).explore(2.0, 16.0).step(2.0)
            .only_if("spotted_on_turn", &["none"])
            .worded("An attacker who comes within {} of what he is sneaking up on is spotted."),
        /// Until then the defenders keep this near to the piece.
        leash: Inches = Inches(6.0) => Knob::reading().range(0.0, 120.0).explore(0.0, 12.0).step(2.0)
            .worded("Until then the defenders stay within {} of it."),
        /// To learn its effect: the attackers are spotted as the defender begins this turn. Until then nothing gives
        /// them away, and they may not attack.
        spotted_on_turn: Option<u8> = None => alarm::forced_turn()
            .worded("The attackers are spotted at the start of the defender's turn {}, and may not attack before."),
    }
}

#[derive(Debug)]
pub struct Sneak {
    pub knobs: SneakKnobs,
    pub piece: PieceId,
    pub rect: Rect,
}

impl SpecialRule for Sneak {
    /// The attackers' last sneak roll.
    type State = Option<D6>;

    fn declare(schema: &mut Schema) {
        SneakKnobs::declare(schema, "sneak");
    }

    fn read(settings: &Settings, terrain: &TerrainPlan) -> Result<Option<Self>, Faults> {
        let Some(knobs) = enabled::<SneakKnobs>(settings, "sneak") else { return Ok(None) };
        let fixture = terrain.named(settings, "sneak.piece", &knobs.piece)?;
        Ok(Some(Self { knobs, piece: fixture.id, rect: fixture.piece.rect }))
    }

    fn register(&self, registry: &mut Registry) {
        registry.luck.push(LUCK);
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        match moment {
            Moment::BeforeRecovery => self.roll_to_spot(referee),
            Moment::PhaseStart(Phase::Movement) if is_sneaking(&referee.game) => self.roll_to_sneak(referee),
            Moment::Shoots(model) if model.owner() == Some(Side::Attacker) => {
                alarm::raise(referee, Cause::Shot, Some(model))
            }
            Moment::Casts(model) if model.owner() == Some(Side::Attacker) => {
                alarm::raise(referee, Cause::Spell, Some(model))
            }
            _ => {}
        }
    }

    #[inline]
    fn affects(&self, game: &Game, status: Status, among: ModelSet) -> ModelSet {
        let applies = matches!(status, Status::MayNotRun | Status::MayNotCharge | Status::MayNotFight);
        if applies && is_sneaking(game) { among.of(Side::Attacker) } else { ModelSet::EMPTY }
    }

    #[inline]
    fn special_pace(&self, game: &Game, model: ModelId) -> Option<(Inches, MoveKind)> {
        let roll = game.state::<Self>().filter(|_| is_sneaking(game) && model.owner() == Some(Side::Attacker))?;
        Some((self.distance(roll), SNEAK))
    }

    #[inline]
    fn check_path(&self, game: &Game, model: ModelId, pace: Option<Pace>, path: &[Position]) -> Result<(), Illegal> {
        if !keeps_to_leash(game, model, path) {
            return Err(Illegal::OutOfBounds);
        }
        if pace == Some(Pace::Walk) && !may_walk_while_sneaking(game, model, path) {
            Err(Illegal::Pace)
        } else {
            Ok(())
        }
    }

    #[inline]
    fn amend_order(&self, game: &Game, model: ModelId, order: Move, path: &mut Path) -> Move {
        if self.knobs.full_distance { self.with_full_advance(game, model, order, path) } else { order }
    }
}

impl Sneak {
    fn distance(&self, roll: D6) -> Inches {
        (Inches::from(roll.face()) + self.knobs.bonus_inches).max(Inches::ZERO)
    }

    /// One D6 for the warband, rolled even if nobody moves.
    fn roll_to_sneak(&self, referee: &mut Referee) {
        if alarm::may_be_raised(&referee.game) && !referee.players[Side::Attacker].stays_unseen(&referee.game) {
            return alarm::raise(referee, Cause::BrokeCover, None);
        }
        let roll = referee.dice.for_side(Side::Attacker, DICE).d6();
        referee.note_rules_luck(LUCK, Side::Attacker, 0.01 * (f32::from(roll.face()) - 3.5));
        *referee.game.state_mut::<Self>() = Some(roll);
        referee.announce(SneakEvent::SneakRoll { roll, distance: self.distance(roll) });
    }

    fn roll_to_spot(&self, referee: &mut Referee) {
        let game = &referee.game;
        let Some(against) =
            game.state::<Self>().filter(|_| game.active == Side::Defender && alarm::may_be_raised(game))
        else {
            return;
        };
        let mut dice = referee.dice.for_side(Side::Defender, SPOTTING_DICE);
        for _ in 0..self.knobs.spot_dice {
            let roll = dice.d6();
            referee.note_rules_luck(LUCK, Side::Defender, 0.2 * surprise(roll == against, 1.0 / 6.0));
            referee.announce(SneakEvent::SpotRoll { roll, against });
            if roll == against {
                return alarm::raise(referee, Cause::SpotRoll, None);
            }
        }
    }

    /// An order that does not go all the way, or goes backwards, becomes one that heads straight for the piece.
    fn with_full_advance(&self, game: &Game, model: ModelId, order: Move, path: &mut Path) -> Move {
        let Some(distance) = movement::allowance(game, model, Pace::Special) else { return order };
        let (mover, away) = (game.mover(model), |place: &Position| self.rect.distance(place.at));
        let advances = path.last().is_some_and(|end| away(end) < away(&mover.start()));
        let goes_far = mover.measure(path).is_ok_and(|cost| cost > distance - Inches(0.25));
        if order.action != Action::Stay && advances && (goes_far || order.action == Action::Go(Pace::Walk, Way::OnFoot))
        {
            return order;
        }
        let goal = game.layout.footing_near(self.rect.nearest(mover.start().at), mover.gait);
        let moves = mover.head_for(goal, distance, path) && mover.measure(path).is_ok();
        let action = if moves { Action::Go(Pace::Special, Way::OnFoot) } else { Action::Stay };
        Move { action, reason: "must advance the whole roll", ..order }
    }
}

/// Whether it is the attackers' turn and they are still sneaking.
#[inline]
pub fn is_sneaking(game: &Game) -> bool {
    game.rule::<Sneak>().is_some() && alarm::is_unaware(game) && game.active == Side::Attacker
}

/// Where unaware defenders must stay.
#[inline]
fn leash(game: &Game) -> Option<Zone> {
    let sneak = game.rule::<Sneak>().filter(|_| alarm::is_unaware(game))?;
    Some(Zone::Around { rect: sneak.rect, range: sneak.knobs.leash })
}

/// A defender who was set up beyond the leash may not stray further.
#[inline]
pub fn keeps_to_leash(game: &Game, model: ModelId, path: &[Position]) -> bool {
    let Some(leash) = leash(game).filter(|_| model.owner() == Some(Side::Defender)) else { return true };
    let slack = |place: &Position| Inches(leash.nearest(place.at, game.base(model)).distance(place.at));
    path.iter().all(|place| slack(place).is_within(slack(&game.position(model))))
}

/// While they sneak, a normal move must be out of every defender's sight or inside concealing terrain all the way.
pub fn may_walk_while_sneaking(game: &Game, model: ModelId, path: &[Position]) -> bool {
    let Some(sneak) = game.rule::<Sneak>().filter(|_| is_sneaking(game) && game.standing.contains(model)) else {
        return true;
    };
    let is_concealed = |position: Position| {
        let stand = Stand { position, base: game.base(model) };
        let sight = |watcher| match position == game.position(model) {
            true => game.sight(watcher, model),
            false => game.layout.sight(game.stand(watcher), stand),
        };
        game.layout.enclosure(position).is_some()
            || game.standing.of(Side::Defender).iter().all(|watcher| sight(watcher) == Sight::Blocked)
    };
    // The ends come first, as most paths fail there.
    let ends = path.first().into_iter().chain(path.last()).copied();
    let between = strides(path, 2.0 * STRIDE).filter(|point| Some(point) != path.last());
    sneak.knobs.concealed_moves && ends.chain(between).all(is_concealed)
}

#[inline]
pub(crate) fn comes_too_near(game: &Game, model: ModelId, path: &[Position]) -> bool {
    let Some(sneak) = game.rule::<Sneak>() else { return false };
    let range = sneak.knobs.tower_range + Inches(game.base(model).radius());
    path.windows(2).any(|step| {
        let (from, to) = (step[0].at, step[1].at);
        Inches(sneak.rect.gap(Rect::spanning(from, to))).is_within(range)
            && Inches(sneak.rect.distance_to_line(from, to)).is_within(range)
    })
}

#[derive(Clone, Copy, Debug)]
pub enum SneakEvent {
    SneakRoll { roll: D6, distance: Inches },
    SpotRoll { roll: D6, against: D6 },
}

impl RuleEvent for SneakEvent {
    fn fields(&self, _: &Game) -> (&'static str, Value) {
        match *self {
            Self::SneakRoll { roll, distance } => {
                ("sneak_roll", json!({ "roll": roll, "distance": rounded(distance.0) }))
            }
            Self::SpotRoll { roll, against } => ("spot_roll", json!({ "roll": roll, "against": against })),
        }
    }

    fn narrate(&self, _: &Game, narrator: &mut Narrator) {
        narrator.say(match *self {
            Self::SneakRoll { roll, distance } => {
                format!("Sneak roll {}: the attackers may sneak {}", roll.face(), inches(distance))
            }
            Self::SpotRoll { roll, against } => {
                format!("Spot roll {}, against the sneak roll of {}", roll.face(), against.face())
            }
        });
    }
}
