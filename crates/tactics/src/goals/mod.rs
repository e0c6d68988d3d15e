//! From the goals that the rules publish to a task for each model. A model that none of them has a use for fights.

mod carry;
mod feint;
mod guards;
mod hold;
mod lanes;
mod perch;
mod reach;
mod scouts;
mod stop;

use watchsim_mordheim::rules::{deployment, movement};
use watchsim_mordheim::{Exit, Game, Goal, GoalKind, Goals, Place, Status, Terms, Worth};
use watchsim_tabletop::{Edge, MAX_MODELS, ModelSet, Side, Vec2};

pub(crate) use self::feint::Feint;
pub(crate) use self::hold::{GUARDS, workers, working};
pub(crate) use self::lanes::{Barrier, LANES, Lane, Ways};
pub(crate) use self::reach::{Choice, RandomBiases};
pub(crate) use self::stop::{Interception, Line};
use crate::Weights;
use crate::curves::{one_if, ramp};
use crate::situation::{MANS_PACE, Situation, fielded};
use crate::strategy::Strategy;
use crate::task::Task;
use crate::view::Judge;

pub(crate) type Tasks = [Task; MAX_MODELS];

/// Experience or loot, in models. A player takes a small risk for it, though it wins no game, so it is not fitted.
const REWARD: f32 = 0.3;

/// An enemy who is so much further from a thing than the side is begins to be no rival for it.
const OUT_OF_THE_RACE: f32 = 12.0;

/// A goal that wins the game by getting models to a place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Race {
    pub place: Place,
    pub models: ModelSet,
    pub needed: usize,
}

impl Race {
    pub(crate) fn all(goals: &Goals, side: Side) -> impl Iterator<Item = Self> + Clone {
        goals.of_side(side).filter_map(|goal| match *goal {
            Goal { kind: GoalKind::Reach { place, models, needed }, worth: Worth::Win(1.0), .. } => {
                Some(Self { place, models, needed })
            }
            _ => None,
        })
    }

    /// The one that the runners are nearest to finishing.
    fn soonest(game: &Game, goals: &Goals, side: Side) -> Option<Self> {
        let to_go = |race: &Self| {
            race.place.total_distance(game, race.models & game.on_table()) / race.models.len().max(1) as f32
        };
        Self::all(goals, side).min_by(|one, other| to_go(one).total_cmp(&to_go(other)))
    }

    /// The enemy's way to `side`, if a barrier lies across it. It wins him nothing, but is guarded in the same way.
    pub(crate) fn over_barrier(game: &Game, side: Side) -> Option<Self> {
        let (river, home) = (game.layout().river()?.centre(), |side| deployment::zone(game, side).bounds().centre());
        let place = Place::Off(Exit::whole(if home(side).y > river.y { Edge::North } else { Edge::South }));
        let lies_between = Barrier::before(game, place)
            .is_some_and(|it| it.to_go(home(side)) < 0.0 && it.to_go(home(!side)) > it.width());
        lies_between.then_some(Self { place, models: fielded(game, !side), needed: 1 })
    }

    /// From 0 to 1: the share of the runners that must be stopped, with some to spare.
    pub(crate) fn share_to_stop(&self) -> f32 {
        let runners = self.models.len();
        (1.3 * (runners + 1).saturating_sub(self.needed) as f32 / runners.max(1) as f32).min(1.0)
    }
}

fn in_models(worth: Worth, weights: &Weights) -> f32 {
    match worth {
        Worth::Win(share) => share * weights.win,
        Worth::Release(models) => models.len() as f32 * weights.release,
        Worth::Reward => REWARD,
    }
}

/// From 0 to 1: how much `side` gains by staying put because the enemy must come to it. Guarding an edge with no river
/// before it does not count, as those guards still block the way when they advance.
pub(crate) fn guarding(game: &Game, goals: &Goals, side: Side) -> f32 {
    let pressure = |side: Side| {
        let takes = |goal: &Goal| {
            matches!(goal, Goal { kind: GoalKind::Hold { turns_left: None, .. }, worth: Worth::Win(_), .. })
        };
        let races = Race::all(goals, side).filter(|race| Barrier::before(game, race.place).is_some());
        races
            .map(|race| race.share_to_stop())
            .chain(goals.of_side(side).filter(|it| takes(it)).map(|_| 1.0))
            .fold(0.0, f32::max)
    };
    let (own, enemy) = (pressure(side), pressure(!side));
    match [side, !side].map(|side| rounds_to_outlast(goals, side)) {
        [Some(own), theirs] => return one_if(theirs.is_none_or(|theirs| own < theirs)),
        [None, Some(_)] => return 0.0,
        [None, None] => {}
    }
    if let Some(winner) = game.scenario().sequence.at_turn_limit.winner() {
        return one_if(winner == side);
    }
    match side {
        // Both are after the same prize.
        _ if own > 0.0 && own == enemy && Race::over_barrier(game, side).is_none() => 0.0,
        // If both sides must come in some other way, or neither, it is for the attacker to.
        Side::Attacker if own > 0.0 => 0.0,
        Side::Defender if own > 0.0 && enemy == 0.0 => 0.0,
        Side::Defender if Race::over_barrier(game, side).is_some() => 1.0,
        _ => enemy,
    }
}

/// In how many rounds `side` wins if nothing changes.
pub(crate) fn rounds_to_outlast(goals: &Goals, side: Side) -> Option<u8> {
    goals
        .of_side(side)
        .filter_map(|goal| if let GoalKind::Outlast { rounds } = goal.kind { Some(rounds) } else { None })
        .min()
}

/// The enemies and neutrals who stand between `side` and a win: those it must kill, and those who have what it needs.
pub(crate) fn quarries(game: &Game, goals: &Goals, side: Side) -> ModelSet {
    let wanted = |goal: &Goal| match goal.kind {
        GoalKind::Kill(model) | GoalKind::Carry { carrier: Some(model), .. } if goal.side == side => model.into(),
        GoalKind::Hold { place, models, terms: Terms::Guard, .. } if goal.side != side => {
            hold::inside(game, place, models & game.standing())
        }
        _ => ModelSet::EMPTY,
    };
    let decisive =
        Side::BOTH.into_iter().flat_map(|side| goals.of_side(side)).filter(|goal| matches!(goal.worth, Worth::Win(_)));
    decisive.map(wanted).fold(ModelSet::EMPTY, |all, some| all | some) & game.enemies_of(side) & game.on_table()
}

/// A thing that would win a side the game, and that has yet to be found or brought home.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contest {
    pub at: Vec2,
    /// From 0, if every enemy is much further from it than the side is, to 1.
    pub heat: f32,
}

impl Contest {
    /// The most hotly disputed, and the nearest of equals.
    pub(crate) fn of(game: &Game, goals: &Goals, side: Side) -> Option<Self> {
        let contests = goals.of_side(side).filter(|goal| matches!(goal.worth, Worth::Win(_))).filter_map(|goal| {
            let at = match goal.kind {
                GoalKind::Carry { at, carrier, .. } => carrier.map_or(at, |model| game.position(model)).at,
                GoalKind::Hold { place, terms: Terms::Work { .. }, .. } => {
                    place.nearest(game.layout(), game.layout().table().centre(), Default::default()).at
                }
                _ => return None,
            };
            let [own, theirs] = [side, !side].map(|side| {
                game.steady().of(side).iter().map(|it| game.position(it).at.distance(at)).fold(99.0, f32::min)
            });
            Some((Self { at, heat: 1.0 - ramp((theirs - own - OUT_OF_THE_RACE) / MANS_PACE) }, own))
        });
        contests.max_by(|one, other| one.0.heat.total_cmp(&other.0.heat).then(other.1.total_cmp(&one.1))).map(|it| it.0)
    }
}

/// Whether a rule moves the guards of `side`, and its enemy has a say in where.
pub(crate) fn are_lured(game: &Game, side: Side) -> bool {
    game.with_status(Status::MovedByRule, fielded(game, side)).any()
}

/// Hands out one turn's tasks.
pub(crate) struct Planner<'a, 'g> {
    pub game: &'a Game<'g>,
    pub judge: &'a Judge<'a>,
    pub goals: &'a Goals,
    pub strategy: &'a Strategy,
    pub now: &'a mut Situation,
    pub tasks: &'a mut Tasks,
    /// Those who have none yet.
    pub free: ModelSet,
}

impl Planner<'_, '_> {
    /// The most pressing goals pick first. Gives the way that the side has chosen to run, if it has such a goal.
    pub(crate) fn assign(mut self, biases: &RandomBiases, last: Option<Choice>) -> Option<Choice> {
        let (game, side) = (self.game, self.judge.side);
        self.free &= game.steady() - movement::held(game);
        for goal in self.goals.own_first(side) {
            if let GoalKind::Kill(model) = goal.kind {
                self.now.stakes[model].worth += in_models(goal.worth, self.judge.weights);
                self.now.prized |= model;
            }
        }
        hold::work(&mut self);
        hold::guard(&mut self);
        let choice = self.choose_way(biases, last);
        match self.now.feint {
            Some(feint) => feint::make(&mut self, feint),
            None => choice.iter().for_each(|choice| reach::run(&mut self, choice)),
        }
        carry::take_home(&mut self);
        carry::carry(&mut self);
        hold::contest(&mut self);
        scouts::send(&mut self, biases);
        if let Some(race) = Race::soonest(game, self.goals, !side) {
            stop::guard(&mut self, &race);
        }
        if (self.now.is_unaware || guarding(game, self.goals, side) == 1.0)
            && let Some(crossing) = Race::over_barrier(game, side)
        {
            stop::post_guards(&mut self, &crossing);
        }
        hold::deny(&mut self);
        hold::visit(&mut self);
        perch::perch(&mut self);
        choice
    }

    /// The way that the side would run. It also settles whether to feint first.
    pub(crate) fn choose_way(&mut self, biases: &RandomBiases, last: Option<Choice>) -> Option<Choice> {
        let mut choice = reach::choose(self, biases, last);
        let feint = feint::consider(self, biases, choice.as_ref());
        if std::mem::replace(&mut self.now.feint, feint).is_some() && feint.is_none() {
            choice = reach::choose(self, biases, None);
        }
        self.now.history.has_set_out = self.now.feint.is_none();
        choice.map(|choice| Choice { goes: choice.goes && self.now.feint.is_none(), ..choice })
    }

    fn give(&mut self, model: watchsim_tabletop::ModelId, task: Task) {
        self.free -= model;
        self.tasks[model.slot()] = task;
    }
}
