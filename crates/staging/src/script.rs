//! A player that gives a test's orders, legal or not, and otherwise does nothing.

use watchsim_mordheim::magic::casting;
use watchsim_mordheim::rules::shooting;
use watchsim_mordheim::{
    Action, Cast, Charge, Charges, Game, Move, OptionalAbility, Pace, Player, Reason, Volley, Way,
};
use watchsim_tabletop::{Inches, ModelId, ModelSet, Path, Position, Roll, Side, Stream};

use crate::{Actor, Spot};

const SCRIPTED: Reason = "scripted";

#[derive(Clone, Debug)]
pub enum Order {
    /// Through these spots, from where the model stands. A sentry takes it from whichever side moves him.
    Move(Action, Vec<Spot>),
    /// At the end of its move.
    Hide,
    Charge(ModelId, Way),
    /// Whom to charge if the dark hides the declared target.
    Redirect(ModelId),
    Intercept,
    /// The target, which of its missiles, and how many shots.
    Volley(ModelId, usize, u8),
    /// Shoots if the rules allow that shot.
    ShootIfAble(ModelId),
    Strike(ModelId),
    Grip(u8),
    /// His first spell, at that model: himself, for a spell that is aimed at nobody.
    Cast(ModelId),
    /// His first spell, to fly there.
    Fly(Spot),
    /// Any rule that he may choose to use.
    UseAbility,
    Redeploy(Spot),
    /// Tries the beacon if it is placed to.
    Light,
    /// Is put forward for the beacon, placed or not.
    Volunteer,
    Enter(Spot),
    /// Takes that weapon of the arsenal.
    Arm(usize),
    /// Moves before the rest of its side, whether or not it is waiting to.
    MoveFirst,
    /// For its whole side.
    BreakCover,
    Concede,
    /// Gives a die rolled from its own dice as the reason for its plan.
    Guess,
}

impl Order {
    pub fn go(pace: Pace, way: Way, spots: impl Into<Vec<Spot>>) -> Self {
        Self::Move(Action::Go(pace, way), spots.into())
    }

    pub fn walk(x: f32, y: f32) -> Self {
        Self::go(Pace::Walk, Way::OnFoot, [Spot::Ground(x, y)])
    }

    pub fn run(x: f32, y: f32) -> Self {
        Self::go(Pace::Run, Way::OnFoot, [Spot::Ground(x, y)])
    }

    pub fn sneak(x: f32, y: f32) -> Self {
        Self::go(Pace::Special, Way::OnFoot, [Spot::Ground(x, y)])
    }

    pub fn leave(x: f32, y: f32) -> Self {
        Self::Move(Action::Leave(Pace::Walk), vec![Spot::Ground(x, y)])
    }

    pub fn charge(target: ModelId) -> Self {
        Self::Charge(target, Way::OnFoot)
    }

    pub fn shoot(target: ModelId) -> Self {
        Self::Volley(target, 0, 1)
    }
}

pub(crate) struct Cue {
    pub turn: Option<u8>,
    pub model: ModelId,
    pub order: Order,
}

pub(crate) struct Script<'t> {
    side: Side,
    cast: &'t [Actor],
    cues: &'t [Cue],
    /// Plays for a side that improvises.
    fallback: Option<Box<dyn Player + 't>>,
    gifts_made: usize,
}

/// The first of `$model`'s orders for this turn that fits the pattern.
macro_rules! cued {
    ($script:expr, $game:expr, $model:expr, $order:pat => $value:expr) => {
        $script.orders($game).find_map(|(model, order)| match order {
            $order if model == $model => Some($value),
            _ => None,
        })
    };
}

impl<'t> Script<'t> {
    pub(crate) fn new(side: Side, cast: &'t [Actor], cues: &'t [Cue], fallback: Option<Box<dyn Player + 't>>) -> Self {
        Self { side, cast, cues, fallback, gifts_made: 0 }
    }

    fn orders(&self, game: &Game) -> impl Iterator<Item = (ModelId, &'t Order)> + use<'t> {
        let (cues, turn) = (self.cues, game.turn().0);
        let due = [Some(turn), None].into_iter().flat_map(move |when| cues.iter().filter(move |cue| cue.turn == when));
        due.map(|cue| (cue.model, &cue.order))
    }

    /// The side's models that have such an order this turn.
    fn told(&self, game: &Game, wanted: impl Fn(&Order) -> bool) -> ModelSet {
        let told: ModelSet = self.orders(game).filter(|(_, order)| wanted(order)).map(|(model, _)| model).collect();
        told.of(self.side)
    }

    fn scripted_move(&self, game: &Game, model: ModelId, path: &mut Path) -> Option<Move> {
        let hide = cued!(self, game, model, Order::Hide => ()).is_some();
        let Some((action, spots)) = cued!(self, game, model, Order::Move(action, spots) => (*action, spots)) else {
            return hide.then_some(Move { hide, ..STAY });
        };
        path.push(game.position(model));
        path.extend(spots.iter().map(|spot| spot.on(game.layout())));
        Some(Move { action, hide, reason: SCRIPTED })
    }
}

const STAY: Move = Move { action: Action::Stay, hide: false, reason: SCRIPTED };

impl Player for Script<'_> {
    fn join(&mut self, game: &Game, side: Side, dice: Stream) {
        if let Some(fallback) = &mut self.fallback {
            fallback.join(game, side, dice);
        }
    }

    fn hold_back(&mut self, _: &Game, among: ModelSet, _: usize) -> ModelSet {
        among.filter(|model| self.cast[model.slot()].start.is_none())
    }

    fn arm(&mut self, game: &Game, _: &[u8]) -> Option<(ModelId, usize)> {
        let mut gifts = self.orders(game).filter_map(|(model, order)| match order {
            Order::Arm(weapon) => Some((model, *weapon)),
            _ => None,
        });
        self.gifts_made += 1;
        gifts.nth(self.gifts_made - 1)
    }

    fn deploy(&mut self, game: &Game, waiting: ModelSet) -> Option<(ModelId, Position)> {
        let model = waiting.first()?;
        Some((model, self.cast[model.slot()].start?.on(game.layout())))
    }

    fn cast(&mut self, game: &Game, model: ModelId) -> Option<Cast> {
        let place = cued!(self, game, model, Order::Fly(spot) => spot.on(game.layout()));
        match cued!(self, game, model, Order::Cast(target) => *target).or(place.map(|_| model)) {
            Some(target) => {
                Some(Cast { spell: casting::spells_of(game, model).next()?.index, target, place, reason: SCRIPTED })
            }
            None => self.fallback.as_mut()?.cast(game, model),
        }
    }

    fn uses(&mut self, game: &Game, model: ModelId, knack: OptionalAbility) -> bool {
        cued!(self, game, model, Order::UseAbility => ()).is_some()
            || self.fallback.as_mut().is_some_and(|fallback| fallback.uses(game, model, knack))
    }

    fn redeploy(&mut self, game: &Game, model: ModelId) -> Option<Position> {
        cued!(self, game, model, Order::Redeploy(spot) => spot.on(game.layout()))
    }

    fn concedes(&mut self, game: &Game) -> bool {
        self.told(game, |order| matches!(order, Order::Concede)).any()
    }

    fn choose_workers(&mut self, game: &Game, able: ModelSet, _: usize) -> ModelSet {
        able & self.told(game, |order| matches!(order, Order::Light))
            | self.told(game, |order| matches!(order, Order::Volunteer))
    }

    fn plan_turn(&mut self, game: &Game, dice: Stream) -> Option<Reason> {
        if self.told(game, |order| matches!(order, Order::Guess)).any() {
            return Some(["1", "2", "3", "4", "5", "6"][dice.clone().below(6) as usize]);
        }
        self.fallback.as_mut()?.plan_turn(game, dice)
    }

    fn stays_unseen(&mut self, game: &Game) -> bool {
        self.told(game, |order| matches!(order, Order::BreakCover)).is_empty()
    }

    fn enter(&mut self, game: &Game, model: ModelId) -> Option<Position> {
        cued!(self, game, model, Order::Enter(spot) => spot.on(game.layout()))
    }

    fn declare_charges(&mut self, game: &Game, able: ModelSet, charges: &mut Charges) {
        for (model, order) in self.orders(game).filter(|(model, _)| model.side() == self.side) {
            if let &Order::Charge(target, way) = order {
                charges.push(Charge { model, target, way, reason: SCRIPTED });
            }
        }
        let idle = able - self.told(game, |_| true);
        if let Some(fallback) = self.fallback.as_mut().filter(|_| idle.any()) {
            fallback.declare_charges(game, idle, charges);
        }
    }

    fn redirect_charge(&mut self, game: &Game, model: ModelId, _: ModelSet) -> Option<ModelId> {
        cued!(self, game, model, Order::Redirect(target) => *target)
    }

    fn intercept(&mut self, game: &Game, _: ModelId, _: ModelId, _: ModelSet) -> Option<ModelId> {
        self.told(game, |order| matches!(order, Order::Intercept)).first()
    }

    fn choose_grip(&mut self, game: &Game, model: ModelId, _: ModelId) -> u8 {
        cued!(self, game, model, Order::Grip(grip) => *grip).unwrap_or(0)
    }

    fn next_to_move(&mut self, game: &Game, waiting: ModelSet) -> ModelId {
        let eager = self.told(game, |order| matches!(order, Order::MoveFirst)).first();
        let next = eager.or_else(|| Some(self.fallback.as_mut()?.next_to_move(game, waiting)));
        next.or(waiting.first()).expect("somebody is waiting")
    }

    fn move_model(&mut self, game: &Game, model: ModelId, path: &mut Path) -> Move {
        let order = self.scripted_move(game, model, path);
        order.or_else(|| Some(self.fallback.as_mut()?.move_model(game, model, path))).unwrap_or(STAY)
    }

    fn move_up_to(&mut self, game: &Game, model: ModelId, _: Inches, path: &mut Path) -> Move {
        self.scripted_move(game, model, path).unwrap_or(STAY)
    }

    fn shoot(&mut self, game: &Game, model: ModelId) -> Option<Volley> {
        let volley = |target, missile, shots| Volley { missile, target, shots, reason: SCRIPTED };
        let able = self.orders(game).find_map(|(shooter, order)| match *order {
            Order::ShootIfAble(target) if shooter == model => {
                shooting::legal_aim(game, model, 0, target).map(|_| volley(target, 0, 1))
            }
            _ => None,
        });
        cued!(self, game, model, &Order::Volley(target, missile, shots) => volley(target, missile, shots))
            .or(able)
            .or_else(|| self.fallback.as_mut()?.shoot(game, model))
    }

    fn shoot_again(&mut self, game: &Game, model: ModelId, volley: Volley) -> Option<ModelId> {
        shooting::legal_aim(game, model, volley.missile, volley.target).map(|_| volley.target)
    }

    fn strike_at(&mut self, game: &Game, model: ModelId, legal: ModelSet, _: u8) -> ModelId {
        cued!(self, game, model, Order::Strike(target) => *target).or(legal.first()).expect("there is a target")
    }
}
