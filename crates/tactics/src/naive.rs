//! The yardstick of skill: heads for the nearest enemy or its objective, shoots when it can, charges when in reach.

use watchsim_mordheim::magic::{casting, enchantments, targets};
use watchsim_mordheim::rules::{charge, deployment, entry, movement, shooting};
use watchsim_mordheim::{
    Action, Cast, Charge, Charges, Game, GoalKind, Goals, Move, Pace, Place, Player, Reason, Status, Terms, Volley,
    Way, Worth,
};
use watchsim_tabletop::{Inches, ModelId, ModelSet, Path, Position, Roll, Side, Stream, Vec2};
use watchsim_warriors::{AimedAt, most_shots, shot_needed};

use crate::deployment::{file_of, room_near};
use crate::moves::{self, Course};
use crate::odds::OddsBook;
use crate::shelter::place_aloft;
use crate::situation::centre_of;
use crate::task::Leg;
use crate::view::Judge;
use crate::{lure, reserves};

#[derive(Clone, Debug)]
pub(crate) struct Naive<'l> {
    pub judge: Judge<'l>,
    pub books: &'l [OddsBook],
    pub dice: Stream,
}

fn nearest(game: &Game, model: ModelId, among: ModelSet) -> Option<ModelId> {
    (among & game.hostile_to(model)).max_by(|enemy| -game.gap(model, enemy).0)
}

/// At the closest enemy whom he could hit, with the first weapon that could.
fn shot(game: &Game, model: ModelId) -> Option<Volley> {
    let (shooter, gaps) = (game.fighter(model), game.crowd().gaps(game.stand(model), !model.side()));
    (0..shooter.warrior.missiles.len()).find_map(|missile| {
        let in_range = gaps.within(shooter.warrior.missiles[missile].range, shooting::exposed_to(game, model));
        gaps.outwards(in_range).find_map(|target| {
            let aim = shooting::legal_aim(game, model, missile, target)?;
            let shots =
                most_shots(&shooter, missile, aim.range, aim.moved).min(shooter.warrior.missiles[missile].shots);
            let can_hit = shot_needed(&shooter, game.warrior(target), aim).is_some_and(|it| it.need() <= 6);
            (shots > 0 && can_hit).then_some(Volley { missile, target, shots, reason: "the closest target" })
        })
    })
}

/// Where a goal wants `model`: all go to a place that wins the game, and the nearest to any other.
fn objective(game: &Game, model: ModelId) -> Option<(Position, Option<Place>)> {
    let (goals, layout, here) = (Goals::of(game), game.layout(), game.position(model));
    let wishes = goals.of_side(model.side()).filter_map(|goal| {
        let (place, models) = match goal.kind {
            GoalKind::Reach { place, models, .. } | GoalKind::Hold { place, models, .. } => (Some(place), models),
            GoalKind::Carry { models, carrier: None, .. } => (None, models),
            _ => return None,
        };
        let to = match (place, goal.kind) {
            (Some(place), _) if place.holds(layout, here, game.base(model)) => here,
            (Some(Place::On(floor)), _) => place_aloft(game, model, floor, here.at)?,
            (Some(place), _) => place.nearest(layout, here.at, game.base(model)),
            (None, GoalKind::Carry { at, .. }) => at,
            _ => return None,
        };
        let away = |it: ModelId| place.map_or(to, |place| place.nearest(layout, game.position(it).at, game.base(it)));
        let first = (models & game.steady())
            .max_by(|it| -game.position(it).at.distance(away(it).at) - (game.position(it).z - away(it).z).abs());
        let is_working =
            matches!(goal.kind, GoalKind::Hold { terms: Terms::Work { working, .. }, .. } if working.contains(model));
        (models.contains(model) && (goal.worth == Worth::Win(1.0) || first == Some(model) || is_working))
            .then_some((to, place))
    });
    wishes.min_by(|one, other| one.0.at.distance(here.at).total_cmp(&other.0.at.distance(here.at)))
}

impl Naive<'_> {
    /// `granted` is the distance of a move that a special rule gives in place of his own.
    fn go(&self, game: &Game, model: ModelId, granted: Option<Inches>, path: &mut Path) -> Move {
        let order = |action, reason| Move { action, hide: false, reason };
        if game.engaged().contains(model) {
            return order(Action::Stay, "to finish a fallen enemy");
        }
        let may_shoot = shooting::able_to_shoot(game).contains(model)
            && game.with_status(Status::Unaware, game.on_table()).is_empty();
        let enemies = if game.standing().of(!model.side()).any() { game.standing() } else { game.on_table() };
        let (to, place, reason) = match (objective(game, model), nearest(game, model, enemies)) {
            (Some((to, place)), _) => (to, place, "for the objective"),
            _ if may_shoot && shot(game, model).is_some() => return order(Action::Stay, "to shoot"),
            (None, Some(enemy)) => (game.position(enemy), None, "at the nearest enemy"),
            (None, None) => return order(Action::Stay, "nobody to fight"),
        };
        let course = Course::plot(game, model, &[Leg { to, swims: false }]);
        if matches!(place, Some(Place::Off(_)))
            && granted.is_none()
            && let Some(pace) = moves::leave(game, model, &course, path)
        {
            return order(Action::Leave(pace), reason);
        }
        let paces =
            [Pace::Run, Pace::Walk, Pace::Special].into_iter().filter(|&pace| granted.is_none() || pace == Pace::Walk);
        let mut paces =
            paces.filter(|&pace| pace != Pace::Run || course.length() > movement::walking_speed(game, model).0);
        let pace = paces.find(|&pace| {
            granted.or(movement::allowance(game, model, pace)).is_some_and(|allowed| {
                course.length() > 0.05
                    && course.mover.head_along(&course.route, allowed, path)
                    && course.mover.measure(path).is_ok()
                    && movement::is_allowed(game, model, Some(pace).filter(|_| granted.is_none()), path)
            })
        });
        order(pace.map_or(Action::Stay, |pace| Action::Go(pace, Way::OnFoot)), reason)
    }
}

impl Player for Naive<'_> {
    fn join(&mut self, game: &Game, _: Side, dice: Stream) {
        (self.judge.book, self.dice) = (&self.books[game.pairing().number], dice);
    }

    /// The cheapest.
    fn hold_back(&mut self, game: &Game, among: ModelSet, count: usize) -> ModelSet {
        among.best(count, |it| -(game.warrior(it).cost as f32)).collect()
    }

    fn arm(&mut self, game: &Game, stock: &[u8]) -> Option<(ModelId, usize)> {
        reserves::hand_out(game, &self.judge, stock)
    }

    /// In two ranks, as near to the enemy as may be, but for one in any place where work is to be done.
    fn deploy(&mut self, game: &Game, waiting: ModelSet) -> Option<(ModelId, Position)> {
        let (side, model) = (self.judge.side, waiting.max_by(|model| self.judge.combat_value(game, model).fire)?);
        let (zone, number) = (deployment::zone(game, side), game.on_table().of(side).len());
        let enemy =
            centre_of(game, game.on_table().of(!side)).unwrap_or(deployment::zone(game, !side).bounds().centre());
        let post = Goals::of(game).of_side(side).find_map(|goal| match goal.kind {
            GoalKind::Hold { place: Place::On(floor), models, .. } if number < 2 && models.contains(model) => {
                place_aloft(game, model, floor, enemy)
            }
            _ => None,
        });
        let ahead = (enemy - zone.bounds().centre()).normalize_or(Vec2::Y);
        let middle = zone.nearest(enemy - ahead * (game.scenario().sequence.deployment_gap.0 + 2.0), game.base(model));
        let wish = middle + 1.4 * (ahead.perp() * file_of(number / 2) - ahead * (number % 2) as f32);
        Some((
            model,
            post.filter(|&it| deployment::is_in_zone(game, model, it)).or_else(|| room_near(game, model, wish))?,
        ))
    }

    fn concedes(&mut self, game: &Game) -> bool {
        self.judge.concedes(game)
    }

    fn choose_workers(&mut self, game: &Game, able: ModelSet, most: usize) -> ModelSet {
        crate::goals::workers(game, &self.judge, able, most)
    }

    fn plan_turn(&mut self, _: &Game, dice: Stream) -> Option<Reason> {
        self.dice = dice;
        None
    }

    fn stays_unseen(&mut self, _: &Game) -> bool {
        false
    }

    fn enter(&mut self, game: &Game, model: ModelId) -> Option<Position> {
        entry::entry_near(game, model, centre_of(game, game.on_table().of(!model.side()))?)
    }

    fn declare_charges(&mut self, game: &Game, able: ModelSet, charges: &mut Charges) {
        let error = self.judge.tactics.range_error;
        for model in able - game.engaged() - crate::goals::working(&Goals::of(game)) {
            let reach = movement::full_speed(game, model);
            let near = game.crowd().within(game.stand(model), reach + error, game.on_table().of(!model.side()));
            let Some(target) = nearest(game, model, near.filter(|enemy| charge::may_charge(game, model, enemy))) else {
                continue;
            };
            let cost = charge::charge_route(game, model, target, reach + error, &mut Path::new());
            if cost.is_some_and(|cost| cost.0 + self.dice.between(-error.0, error.0) <= reach.0) {
                charges.push(Charge { model, target, way: Way::OnFoot, reason: "the nearest enemy in reach" });
            }
        }
    }

    fn redirect_charge(&mut self, game: &Game, model: ModelId, among: ModelSet) -> Option<ModelId> {
        crate::charges::redirect(game, model, among)
    }

    fn intercept(&mut self, _: &Game, _: ModelId, _: ModelId, _: ModelSet) -> Option<ModelId> {
        None
    }

    fn choose_grip(&mut self, game: &Game, model: ModelId, foe: ModelId) -> u8 {
        self.judge.grip(game, model, foe)
    }

    fn next_to_move(&mut self, game: &Game, waiting: ModelSet) -> ModelId {
        let enemy = centre_of(game, game.on_table().of(!self.judge.side)).unwrap_or_default();
        waiting.max_by(|model| -game.position(model).at.distance_squared(enemy)).expect("models are waiting")
    }

    fn move_model(&mut self, game: &Game, model: ModelId, path: &mut Path) -> Move {
        self.go(game, model, None, path)
    }

    fn move_up_to(&mut self, game: &Game, model: ModelId, distance: Inches, path: &mut Path) -> Move {
        if model.side() == self.judge.side {
            return self.go(game, model, Some(distance), path);
        }
        lure::lure(
            game,
            model,
            distance,
            None,
            [centre_of(game, game.on_table().of(self.judge.side)).unwrap_or_default(); 2],
            path,
        )
    }

    fn shoot(&mut self, game: &Game, model: ModelId) -> Option<Volley> {
        shot(game, model)
    }

    fn shoot_again(&mut self, game: &Game, model: ModelId, volley: Volley) -> Option<ModelId> {
        let range = game.warrior(model).missiles[volley.missile].range;
        let in_range = game.crowd().within(game.stand(model), range, shooting::exposed_to(game, model));
        nearest(game, model, in_range.filter(|it| shooting::legal_aim(game, model, volley.missile, it).is_some()))
    }

    fn strike_at(&mut self, game: &Game, model: ModelId, legal: ModelSet, _: u8) -> ModelId {
        nearest(game, model, legal).expect("a choice is offered only among several")
    }

    /// His first spell that has an enemy to strike, or that he can lay on himself.
    fn cast(&mut self, game: &Game, model: ModelId) -> Option<Cast> {
        let spells = casting::spells_of(game, model).filter(|&known| casting::is_castable(game, model, known));
        spells.filter(|it| it.spell.aimed_at != AimedAt::Anywhere && !casting::has_cast(game, model)).find_map(
            |known| {
                let targets = targets::spell_targets(game, model, known.spell);
                let is_for_himself = targets.contains(model) && !enchantments::is_in_force(game, model, known.index);
                let target = nearest(game, model, targets).or(is_for_himself.then_some(model))?;
                Some(Cast { spell: known.index, target, place: None, reason: "because he can" })
            },
        )
    }
}
