//! A player for whole games in tests of the rules. It plays badly, but legally, and brings most rules into play.
//!
//! The rules' goldens are its games, so it must not be improved.

use watchsim_mordheim::magic::{casting, targets};
use watchsim_mordheim::rules::{charge, deployment, exits, movement, shooting};
use watchsim_mordheim::special::{alarm, beacon, sneak};
use watchsim_mordheim::{
    Action, Cast, Charge, Charges, Game, GoalKind, Goals, Move, OptionalAbility, Pace, Place, Player, Reason, Volley,
    Way,
};
use watchsim_tabletop::{Dice, Inches, ModelId, ModelSet, Path, Position, Roll, Side, Stream, StreamId, Vec2};
use watchsim_warriors::most_shots;

const REASON: Reason = "simply";
const STAY: Move = Move { action: Action::Stay, hide: true, reason: REASON };

/// Random places tried for each model before the referee is left to pack the zone.
const TRIES: usize = 300;

pub(crate) struct SimplePlayer {
    side: Side,
    dice: Stream,
}

impl SimplePlayer {
    pub(crate) fn new(side: Side) -> Self {
        Self { side, dice: Dice::for_game(0, 0).stream(StreamId::default()) }
    }
}

fn nearest(game: &Game, model: ModelId, among: ModelSet) -> Option<ModelId> {
    among.max_by(|other| -game.gap(model, other).0)
}

/// The nearest thing that the scenario gives `model` a reason to go to.
fn objective(game: &Game, model: ModelId) -> Option<Vec2> {
    let (layout, at) = (game.layout(), game.position(model).at);
    let goals = Goals::of(game);
    let places = goals
        .of_side(model.side())
        .chain(goals.of_side(!model.side()).filter(|it| matches!(it.kind, GoalKind::Hold { .. })))
        .filter_map(|goal| match goal.kind {
            GoalKind::Reach { place, models, .. } if models.contains(model) && place.edge().is_some() => {
                Some((0, place.edge()?.foot(layout.table(), place.nearest(layout, at, game.base(model)).at)))
            }
            GoalKind::Reach { place: Place::In(zone), .. } | GoalKind::Hold { place: Place::In(zone), .. } => {
                Some((1, zone.bounds().centre()))
            }
            GoalKind::Carry { at, carrier: None, .. } => Some((1, at.at)),
            _ => None,
        });
    let exit = exits::open_to(game, model)
        .first()
        .map(|exit| exit.edge.foot(layout.table(), exit.nearest(layout.table(), at, game.base(model))));
    exit.or_else(|| {
        places
            .min_by(|one, other| one.0.cmp(&other.0).then(one.1.distance(at).total_cmp(&other.1.distance(at))))
            .map(|it| it.1)
    })
}

fn volley(game: &Game, model: ModelId) -> Option<Volley> {
    let shooter = game.fighter(model);
    let at = |target| {
        (0..shooter.warrior.missiles.len()).find_map(|missile| {
            let aim = shooting::legal_aim(game, model, missile, target)?;
            let shots = most_shots(&shooter, missile, aim.range, aim.moved);
            let is_in_range = aim.range.is_within(shooter.warrior.missiles[missile].range);
            (shots > 0 && is_in_range).then_some(Volley { missile, target, shots, reason: REASON })
        })
    };
    shooting::exposed_to(game, model).iter().find_map(at)
}

impl Player for SimplePlayer {
    fn join(&mut self, _: &Game, _: Side, dice: Stream) {
        self.dice = dice;
    }

    fn hold_back(&mut self, _: &Game, among: ModelSet, count: usize) -> ModelSet {
        among.iter().skip(among.len() - count).collect()
    }

    fn arm(&mut self, game: &Game, stock: &[u8]) -> Option<(ModelId, usize)> {
        let models = game.pairing().roster(self.side).iter();
        let mut offers = models.flat_map(|model| (0..stock.len()).map(move |weapon| (model, weapon)));
        offers.find(|&(model, weapon)| stock[weapon] > 0 && game.pairing().armed(game.kit(model), weapon).is_some())
    }

    /// On a floor if the zone has one with room, and otherwise anywhere.
    fn deploy(&mut self, game: &Game, waiting: ModelSet) -> Option<(ModelId, Position)> {
        let (model, layout, bounds) = (waiting.first()?, game.layout(), deployment::zone(game, self.side).bounds());
        let floors = layout.pieces().filter(|(_, piece)| piece.has_floor());
        let aloft =
            floors.flat_map(|(id, piece)| piece.rect.corners().map(|at| piece.on_floor(id, at, game.base(model))));
        let mut draw = |low, high| self.dice.between(low, high);
        let ground = (0..TRIES).map(|_| Vec2::new(draw(bounds.min.x, bounds.max.x), draw(bounds.min.y, bounds.max.y)));
        let mut places = aloft.take(8).chain(ground.map(|at| layout.ground(at)));
        Some((
            model,
            places.find(|&place| deployment::is_in_zone(game, model, place) && game.mover(model).can_rest(place))?,
        ))
    }

    fn concedes(&mut self, _: &Game) -> bool {
        false
    }

    fn choose_workers(&mut self, _: &Game, able: ModelSet, most: usize) -> ModelSet {
        able.iter().take(most).collect()
    }

    fn plan_turn(&mut self, _: &Game, _: Stream) -> Option<Reason> {
        None
    }

    fn stays_unseen(&mut self, game: &Game) -> bool {
        game.turn().0 <= 3
    }

    fn enter(&mut self, _: &Game, _: ModelId) -> Option<Position> {
        None
    }

    /// At the nearest enemy who would be in reach over open ground, so that some charges fail.
    fn declare_charges(&mut self, game: &Game, able: ModelSet, charges: &mut Charges) {
        for model in able - game.engaged() - beacon::lighters(game) {
            let near = game.crowd().within(
                game.stand(model),
                movement::full_speed(game, model),
                game.on_table() & game.enemies_of(self.side),
            );
            let Some(target) = nearest(game, model, near.filter(|enemy| charge::may_charge(game, model, enemy))) else {
                continue;
            };
            let way = match () {
                () if charge::dive_on(game, model, target, &mut Path::new()).is_some() => Way::Jump,
                () if charge::climb_to_charge(game, model, target).is_some() => Way::Climb,
                () => Way::OnFoot,
            };
            charges.push(Charge { model, target, way, reason: REASON });
        }
    }

    fn redirect_charge(&mut self, game: &Game, model: ModelId, among: ModelSet) -> Option<ModelId> {
        nearest(game, model, among)
    }

    fn intercept(&mut self, _: &Game, _: ModelId, _: ModelId, able: ModelSet) -> Option<ModelId> {
        able.first()
    }

    fn choose_grip(&mut self, _: &Game, _: ModelId, _: ModelId) -> u8 {
        0
    }

    fn next_to_move(&mut self, _: &Game, waiting: ModelSet) -> ModelId {
        waiting.first().expect("somebody is waiting")
    }

    /// As fast as it may for an objective or else the nearest enemy, unless it is fighting, lighting or able to shoot.
    fn move_model(&mut self, game: &Game, model: ModelId, path: &mut Path) -> Move {
        let objective = objective(game, model);
        let shoots = objective.is_none() && !alarm::is_unaware(game) && volley(game, model).is_some();
        let mut paces = [Pace::Special, Pace::Run, Pace::Walk].into_iter();
        let Some((pace, allowed)) = paces.find_map(|pace| Some((pace, movement::allowance(game, model, pace)?))) else {
            return STAY;
        };
        let (mover, enemy) = (game.mover(model), nearest(game, model, game.on_table().of(!self.side)));
        let goal = objective.or(enemy.map(|enemy| game.position(enemy).at));
        let Some(goal) = goal.filter(|_| !shoots && !(game.engaged() | beacon::lighters(game)).contains(model)) else {
            return STAY;
        };
        let moves = mover.head_for(game.layout().footing_near(goal, mover.gait), allowed, path);
        if !moves {
            path.clear();
            path.push(mover.start());
        }
        let is_allowed = movement::is_allowed(game, model, Some(pace), path);
        let action = match exits::cost_to_leave(game, model, path) {
            Ok(cost) if is_allowed && cost.is_within(allowed) && !path.is_full() => Action::Leave(pace),
            _ if is_allowed && moves => Action::Go(pace, Way::OnFoot),
            _ => Action::Stay,
        };
        Move { action, ..STAY }
    }

    /// Towards the table's centre.
    fn move_up_to(&mut self, game: &Game, model: ModelId, distance: Inches, path: &mut Path) -> Move {
        let (mover, layout) = (game.dry_mover(model), game.layout());
        let moves = mover.head_for(layout.footing_near(layout.table().centre(), mover.gait), distance, path);
        if moves && sneak::keeps_to_leash(game, model, path) {
            Move { action: Action::Go(Pace::Walk, Way::OnFoot), ..STAY }
        } else {
            STAY
        }
    }

    fn shoot(&mut self, game: &Game, model: ModelId) -> Option<Volley> {
        volley(game, model).filter(|_| !sneak::is_sneaking(game))
    }

    fn shoot_again(&mut self, game: &Game, model: ModelId, volley: Volley) -> Option<ModelId> {
        shooting::legal_aim(game, model, volley.missile, volley.target)
            .map(|_| volley.target)
            .filter(|&it| game.standing().contains(it))
    }

    fn strike_at(&mut self, _: &Game, _: ModelId, legal: ModelSet, _: u8) -> ModelId {
        legal.first().expect("there is a target")
    }

    /// His first spell that has a target, an enemy if possible. He flies nowhere but at an enemy.
    fn cast(&mut self, game: &Game, model: ModelId) -> Option<Cast> {
        let mut spells = casting::spells_of(game, model)
            .filter(|&known| casting::is_castable(game, model, known) && !sneak::is_sneaking(game));
        spells.find_map(|known| {
            let targets = targets::spell_targets(game, model, known.spell);
            let friends = targets.first().filter(|_| known.spell.aimed_at != watchsim_warriors::AimedAt::Anywhere);
            Some(Cast {
                spell: known.index,
                target: targets.of(!self.side).first().or(friends)?,
                place: None,
                reason: REASON,
            })
        })
    }

    fn uses(&mut self, game: &Game, _: ModelId, _: OptionalAbility) -> bool {
        game.turn().0 % 3 == 0
    }
}
